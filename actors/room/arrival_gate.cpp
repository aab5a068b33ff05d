#include "actors/room/arrival_gate.hpp"

#include <algorithm>
#include <iterator>

#include "core/invariant.hpp"

namespace troupe::actors {

void ArrivalGate::note_attach(const RouteToRoom& route) {
  const bool brings_avatar = !std::get<room::Attach>(route.input.what).entered;
  if (!brings_avatar && !unconfirmed_.contains(route.input.player)) return;
  Unconfirmed& player = unconfirmed_[route.input.player];
  player.enters_next_tick |= brings_avatar;
  player.attach_serial = route.attach_id.serial;
  // After each attach, the session sends again all that the machine lacks.
  player.held.clear();
}

bool ArrivalGate::try_to_hold(std::uint64_t attach_serial, room::Input& input) {
  const auto found = unconfirmed_.find(input.player);
  if (found == unconfirmed_.end()) return false;
  Unconfirmed& player = found->second;
  // An input of an earlier attach may belong to an earlier visit. If not, it will come again.
  if (attach_serial != player.attach_serial) return true;

  // Once one input waits, all later ones wait behind it, so that their order is kept.
  const auto* game_input = std::get_if<room::GameInput>(&input.what);
  const bool may_be_repeated = game_input != nullptr && game_input->is_late;
  if (!may_be_repeated && player.held.empty()) return false;
  player.held.push_back(std::move(input));
  return true;
}

void ArrivalGate::note_tick(const std::vector<room::Consequence>& consequences) {
  if (unconfirmed_.empty()) return;
  for (const room::Consequence& consequence : consequences) {
    const auto* arrival = std::get_if<room::Arrival>(&consequence);
    if (arrival != nullptr) ++unconfirmed_[arrival->who.player].unstored_arrivals;
  }
  for (auto& [id, player] : unconfirmed_) player.enters_next_tick = false;
  std::erase_if(unconfirmed_, [](const auto& entry) { return entry.second.is_settled(); });
}

std::vector<room::Input> ArrivalGate::release(const store::CommitReceipt& receipt) {
  std::vector<room::Input> released;
  for (const auto* arrivals : {&receipt.arrived, &receipt.unseated}) {
    for (const room::PlayerVisit& who : *arrivals) {
      const auto found = unconfirmed_.find(who.player);
      check_invariant(found != unconfirmed_.end(), "a receipt names only arrivals that it stored");
      Unconfirmed& player = found->second;
      --player.unstored_arrivals;
      if (!player.is_settled()) continue;
      std::ranges::move(player.held, std::back_inserter(released));
      unconfirmed_.erase(found);
    }
  }
  return released;
}

}  // namespace troupe::actors
