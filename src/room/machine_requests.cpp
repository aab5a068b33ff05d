#include <algorithm>
#include <utility>

#include "core/overloaded.hpp"
#include "room/encoding.hpp"
#include "room/inbox.hpp"
#include "room/machine.hpp"
#include "troupe/reason.hpp"
#include "value/untrusted.hpp"

// How the machine passes on messages and inbox items, and turns the rules' requests into
// consequences.
namespace troupe::room {

void Machine::handle_message(ObjectId player, InputNumber number, wire::Message::Reader in) {
  const auto refuse = [&](const char* why) {
    outcome_.effects.answers.push_back({player, number, {.refusal = why}});
  };
  // A kick waits for the player's transfers. If its messages still ran, they could start new
  // transfers and delay the kick for ever.
  const auto delayed = delayed_leaves_.find(player);
  if ((delayed != delayed_leaves_.end() && delayed->second.is_kick) ||
      std::ranges::count(outcome_.effects.kicks, player, &Effects::Kick::player) > 0) {
    return refuse(reason::not_in_room);
  }
  Message message;
  message.name = as_string(in.getName());
  message.value = as_value(in.getValue());
  try {
    check(message);
    value::check_untrusted(message.value.bytes);
  } catch (const BadValue&) {
    return refuse(reason::bad_message);
  }
  // A tick takes only a limited number of results from the inbox. Without this limit, clients could
  // start transfers faster than that, until the inbox is full.
  constexpr std::size_t max_pending_transfers = 5000;
  if (pending_transfers_.size() >= max_pending_transfers) return refuse(reason::busy);
  if (!simulation_->handle_message(player, number, message, outcome_.effects)) {
    refuse(reason::unknown_message);
  }
}

void Machine::handle_inbox(const InboxItem& item) {
  Effects& effects = outcome_.effects;
  // Items keep their order, so those after a postponed one are postponed too.
  if (effects.postponed_items > 0) {
    ++effects.postponed_items;
    return;
  }
  const auto* replacement = std::get_if<ReplaceData>(&item);
  const Seat* seat = replacement != nullptr ? seat_of(replacement->player) : nullptr;
  if (replacement != nullptr) {
    if (seat == nullptr) return;
    // Earlier ticks that are not stored yet may have saved other data. This overwrites theirs.
    effects.requests.emplace_back(SaveData{replacement->player, replacement->data});
  }
  if (!simulation_->handle_inbox(item, effects))
    refuse_item(item, reason::unknown_message, effects);
  if (effects.postponed_items > 0) return;

  if (seat != nullptr) outcome_.accounts_with_replaced_data.insert(seat->account);
  if (const auto* result = std::get_if<TransferResult>(&item)) pending_transfers_.erase(result->id);
}

void Machine::grant_reward(ObjectId player, Amounts items, bool is_from_settlement) {
  const Seat* seat = seat_of(player);
  if (seat == nullptr || items.empty()) return;
  outcome_.consequences.emplace_back(RewardGrant{{player, seat->account, seat->visit},
                                                 ++ledger_counter_,
                                                 std::move(items),
                                                 is_from_settlement});
}

void Machine::collect_requests() {
  const Overloaded collect{
      [&](Reward& reward) { grant_reward(reward.player, std::move(reward.items)); },
      [&](SaveData& save) {
        const Seat* seat = seat_of(save.player);
        if (seat == nullptr) return;
        outcome_.consequences.emplace_back(
            DataChange{{save.player, seat->account, seat->visit}, std::move(save.data)});
      },
      [&](Transfer& transfer) {
        transfer.id = ++last_transfer_;
        transfer.counter = ++ledger_counter_;
        // A service has no players to hold back, and the database does not let it sleep while a
        // result is in its inbox. It must not wait for one, because a result that makes it fail is
        // taken out of that inbox.
        if (!kind_->is_service) {
          auto& accounts = pending_transfers_[transfer.id];
          for (const Transfer::Change& change : transfer.changes)
            accounts.push_back(change.account);
        }
        outcome_.consequences.emplace_back(std::move(transfer));
      },
      [&](auto& request) { outcome_.consequences.emplace_back(std::move(request)); }};
  for (Request& request : outcome_.effects.requests) {
    check(request);
    std::visit(collect, request);
  }
  outcome_.effects.requests.clear();
}

void Machine::collect_effects() {
  Effects& effects = outcome_.effects;
  for (Reward& reward : effects.rewards) grant_reward(reward.player, std::move(reward.items));
  collect_requests();
  for (const Effects::Send& send : effects.sends) check(send.message);
  for (const Effects::Answer& answer : effects.answers) check(answer.result);
  for (const Effects::Kick& kick : effects.kicks) {
    if (seats_.contains(kick.player)) delayed_leaves_[kick.player] = {{kick.reason}, tick_, true};
  }
  // The first settlement counts. The room is given it only when no transfer is pending.
  if (!delayed_settlement_) delayed_settlement_ = std::move(effects.settlement);
  effects.settlement.reset();
  if (pending_transfers_.empty()) effects.settlement = std::exchange(delayed_settlement_, {});
}

bool Machine::awaits_transfer(const Seat& seat) const {
  return std::ranges::any_of(pending_transfers_, [&](const auto& transfer) {
    return std::ranges::find(transfer.second, seat.account) != transfer.second.end();
  });
}

}  // namespace troupe::room
