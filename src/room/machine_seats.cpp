// The machine's seats: how players enter, attach, detach and leave.
#include <algorithm>
#include <utility>

#include "core/invariant.hpp"
#include "room/machine.hpp"
#include "room/messages.hpp"
#include "troupe/reason.hpp"

namespace troupe::room {
namespace {

// After a move or a takeover, every session attaches again. The rules are told of a lost connection
// only if that takes longer than this.
constexpr Duration time_to_reattach = Duration::of_ms(5000);

bool can_be_held_by_rules(const Remove& why) {
  return why.reason == reason::asked || why.reason == reason::summoned;
}

/// A leave through a portal cannot be held by the rules, but it waits for the player's transfers.
bool can_be_delayed(const Remove& why) {
  return can_be_held_by_rules(why) || why.reason == reason::portal;
}

Bytes encode_settlement(RoomId room, Effects::Settlement settlement) {
  StackBuilder<32> builder;
  auto out = builder.init<wire::Settlement>();
  out.setRoom(room);
  // The database pays no negative reward, so none is announced.
  std::erase_if(settlement.rewards, [](const Amount& item) { return item.amount < 0; });
  write_settlement(settlement, out);
  return pack(builder.message());
}

}  // namespace

// Returns the number of seats if the player has none. This runs for every input, so unlike
// std::lower_bound it has no branch that the processor could mispredict.
std::size_t Machine::index_of_seat(ObjectId player) const {
  if (seated_players_.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t count = seated_players_.size(); count > 1; count -= count / 2) {
    first += static_cast<std::size_t>(seated_players_[first + count / 2] <= player) * (count / 2);
  }
  return seated_players_[first] == player ? first : seated_players_.size();
}

const Seat* Machine::seat_of(ObjectId player) const {
  const std::size_t index = index_of_seat(player);
  return index < seated_players_.size() ? &seats_.nth(index)->second : nullptr;
}

Seat* Machine::find_seat(ObjectId player) {
  const std::size_t index = index_of_seat(player);
  return index < seated_players_.size() ? &seats_.nth(index)->second : nullptr;
}

Seat& Machine::add_seat(ObjectId player) {
  const auto [seat, is_new] = seats_.try_emplace(player);
  if (is_new) seated_players_.insert(seated_players_.begin() + (seat - seats_.begin()), player);
  check_invariant(seated_players_.size() == seats_.size(),
                  "each seat is in the list of seated players");
  return seat->second;
}

void Machine::attach(ObjectId player, const Attach& attach) {
  if (const Seat* seat = seat_of(player);
      seat != nullptr && (seat->account != attach.account || seat->visit < attach.visit)) {
    remove(player, {reason::seat_lost});
  }
  if (!seats_.contains(player) && !attach.entered) enter(player, attach);

  const auto found = seats_.find(player);
  if (found == seats_.end()) return;
  Seat& seat = found->second;
  if (attach.visit != seat.visit || attach.connection < seat.connection) return;
  if (attach.login != seat.login) {
    // The new login has not asked to leave. If it does ask, it waits the whole delay again.
    seat.last_input = 0;
    const auto delayed = delayed_leaves_.find(player);
    if (delayed != delayed_leaves_.end() && !delayed->second.is_kick &&
        delayed->second.why.reason == reason::asked) {
      delayed_leaves_.erase(delayed);
    }
  }
  seat.login = attach.login;
  seat.connection = attach.connection;
  seat.expires = never;
  set_connected(player, seat, true);
}

void Machine::set_connected(ObjectId player, Seat& seat, bool is_connected) {
  if (std::exchange(seat.is_disconnected, !is_connected) == is_connected) {
    simulation_->set_connected(player, is_connected);
  }
}

void Machine::enter(ObjectId player, const Attach& attach) {
  const PlayerVisit who{player, attach.account, attach.visit};
  if (outcome_.effects.locked.value_or(is_locked_) && !attach.entry.is_return) {
    outcome_.consequences.emplace_back(Departure{who, {reason::room_locked}});
    return;
  }

  OptionalStruct<wire::Loadout> loadout(attach.account_state.loadout);
  Entrant entrant{.player = player,
                  .name = attach.account,
                  .loadout = loadout.get(),
                  .away_ms = attach.away_ms,
                  .by_portal = attach.entry.by_portal,
                  .arrival = attach.entry.arrival,
                  .is_new_instance = attach.entry.is_new_instance,
                  .is_return = attach.entry.is_return,
                  .data = attach.data,
                  .balances = attach.account_state.balances,
                  .display_name = attach.display_name};
  std::optional<PackedReader> avatar;
  if (!attach.avatar.empty()) entrant.avatar = avatar.emplace(attach.avatar).root<wire::Avatar>();

  if (simulation_->enter(entrant)) {
    add_seat(player) = {
        .account = attach.account, .visit = attach.visit, .display_name = attach.display_name};
    outcome_.consequences.emplace_back(Arrival{who});
    return;
  }
  Departure departure{who, {simulation_->entry_refusal()}};
  departure.is_reason_from_game = !departure.why.reason.empty();
  if (!departure.is_reason_from_game) departure.why.reason = reason::room_full;
  outcome_.consequences.emplace_back(std::move(departure));
}

void Machine::detach(Seat& seat, std::uint32_t grace_ms) {
  const Tick expires = tick_ + origin_.tick_length().tick_at(grace_ms);
  if (seat.expires == never) seat.detached_at = tick_;
  seat.expires = std::min(seat.expires, expires);
  next_expiry_ = 0;
}

Departure Machine::leave(ObjectId player, const Seat& seat, Remove why) {
  Departure departure{{player, seat.account, seat.visit}, std::move(why)};
  simulation_->before_leave(player, departure.why.reason);
  StackBuilder<64> avatar;
  if (simulation_->leave(player, avatar.init<wire::Avatar>())) {
    departure.avatar = pack(avatar.message());
  }
  collect_requests();
  return departure;
}

void Machine::remove(ObjectId player, Remove why, bool is_kick) {
  Departure departure = leave(player, seats_.at(player), std::move(why));
  departure.is_reason_from_game = is_kick;
  outcome_.consequences.emplace_back(std::move(departure));
  seats_.erase(player);
  std::erase(seated_players_, player);
  delayed_leaves_.erase(player);
}

std::vector<Consequence> Machine::remove_all_players(RoomId room, const std::string& reason) {
  const auto settlement =
      outcome_.effects.settlement ? std::move(outcome_.effects.settlement) : delayed_settlement_;
  clear_outcome();
  simulation_->begin_tick(tick_ + 1, outcome_.effects);
  for (const auto& [player, seat] : seats_) {
    const auto delayed = delayed_leaves_.find(player);
    const bool is_kicked = delayed != delayed_leaves_.end() && delayed->second.is_kick;
    Departure departure = leave(player, seat, is_kicked ? delayed->second.why : Remove{reason});
    departure.is_reason_from_game = is_kicked;
    if (settlement && !is_kicked) {
      grant_reward(player, settlement->rewards, true);
      departure.settlement = encode_settlement(room, *settlement);
    }
    outcome_.consequences.emplace_back(std::move(departure));
  }
  seats_.clear();
  seated_players_.clear();
  delayed_leaves_.clear();
  return std::move(outcome_.consequences);
}

// A session repeats its request after each attach. That may change the destination, but not the
// deadline.
void Machine::leave_when_allowed(ObjectId player, const Seat& seat, const Remove& why) {
  if (!can_be_delayed(why)) return remove(player, why);
  collect_requests();
  const bool is_held = can_be_held_by_rules(why) && !simulation_->may_leave(player);
  if (!is_held && !awaits_transfer(seat)) return remove(player, why);
  const DelayedLeave first{.deadline = tick_ + (can_be_held_by_rules(why) ? max_leave_delay() : 0)};
  DelayedLeave& delayed = delayed_leaves_.try_emplace(player, first).first->second;
  if (delayed.is_kick) return;
  if (delayed.why.reason != reason::summoned) delayed.why = why;
  if (why.destination != 0) {
    outcome_.consequences.emplace_back(DepartureDelay{{player, seat.account, seat.visit}});
  }
}

void Machine::finish_delayed_leaves() {
  if (delayed_leaves_.empty()) return;
  collect_requests();
  std::vector<ObjectId> due;
  for (const auto& [player, delayed] : delayed_leaves_) {
    if (awaits_transfer(seats_.at(player))) continue;
    if (delayed.deadline <= tick_ || simulation_->may_leave(player)) due.push_back(player);
  }
  for (const ObjectId player : due) {
    const DelayedLeave& delayed = delayed_leaves_.at(player);
    remove(player, delayed.why, delayed.is_kick);
  }
}

Tick Machine::max_leave_delay() const {
  return origin_.tick_length().tick_at(max_leave_delay_ms);
}

void Machine::expire_seats() {
  std::vector<ObjectId> expired;
  next_expiry_ = never;
  collect_requests();
  for (auto& [player, seat] : seats_) {
    if (seat.expires == never) continue;
    const Tick reattach_deadline =
        seat.detached_at + time_to_reattach.in_ticks(origin_.tick_length());
    if (reattach_deadline <= tick_) set_connected(player, seat, false);
    if (!seat.is_disconnected) next_expiry_ = std::min(next_expiry_, reattach_deadline);
    // Dropping the connection must be no quicker way out than asking to leave, however short the
    // grace period is.
    if (seat.expires <= tick_ && !awaits_transfer(seat) &&
        (seat.detached_at <= tick_ - max_leave_delay() || simulation_->may_leave(player))) {
      expired.push_back(player);
    } else {
      next_expiry_ = std::min(next_expiry_, seat.expires);
    }
  }
  for (const ObjectId player : expired) remove(player, {reason::timed_out});
}

void Machine::set_locked(bool is_locked) {
  outcome_.lock_changed = std::exchange(is_locked_, is_locked) != is_locked;
  if (!is_locked) return;
  // The machine does not see a lock that a kind sets within enter() until the tick ends. So the
  // kind turns the tick's later players away itself, and they get the right reason here.
  for (Consequence& consequence : outcome_.consequences) {
    auto* departure = std::get_if<Departure>(&consequence);
    if (departure != nullptr && !departure->is_reason_from_game &&
        departure->why.reason == reason::room_full) {
      departure->why.reason = reason::room_locked;
    }
  }
}

}  // namespace troupe::room
