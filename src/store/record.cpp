#include "store/record.hpp"

#include <algorithm>

#include "core/overloaded.hpp"
#include "store/balances.hpp"
#include "store/ownership.hpp"
#include "store/seats.hpp"

namespace troupe::store {
namespace {

void apply_consequences(Rows& rows, const Record& record, Receipt& receipt) {
  const RoomId room = record.progress.room;
  const Overloaded apply{
      [&](const room::Arrival& arrival) {
        if (!record_arrival(rows, room, arrival)) receipt.unseated.push_back(arrival.who);
      },
      [&](const room::Departure& departure) {
        record_departure(rows, room, departure);
        receipt.departed.push_back(departure.who);
      },
      [&](const room::Readmission& readmission) { record_readmission(rows, room, readmission); },
      [&](const room::Delay& delay) { record_delay(rows, room, delay); },
      [&](const room::Payment& payment) {
        // A late attach can bring an avatar back for a moment after its stay has ended. Its client
        // then sends that stay's inputs again, and those have been paid for.
        const Account* account = find_stay(rows, room, payment.who);
        if (account == nullptr) return;
        Amounts paid = pay(rows, room, record.epoch, payment);
        if (paid.empty()) return;
        receipt.paid.push_back({payment.who.player, std::move(paid), rows.profile_of(*account)});
      },
      [](const auto&) {}};
  for (const auto& consequence : record.consequences) std::visit(apply, consequence);
}

void apply_settings(Room& room, const RoomSettings& settings) {
  room.content = settings.content;
  room.tick_ms = settings.tick_ms;
  room.capacity = settings.capacity;
  room.needs_ticket = settings.needs_ticket;
  room.needs_portal = settings.needs_portal;
}

void apply_ending(Rows& rows, Room& room, const Record& record, Placement& placement,
                  Receipt& receipt) {
  const Tick tick = record.progress.tick;
  const auto give_away = [&](NodeId preferred) {
    receipt.new_owner = placement.choose_owner(room, preferred, room.owner);
    assign_room(room, receipt.new_owner, tick);
  };
  receipt.ending = Receipt::Ending::done;
  const Overloaded apply{
      [&](const Handover& handover) {
        if (handover.order != 0) rows.finished_orders.push_back(handover.order);
        if (!record.checkpoints.empty()) room.content = record.checkpoints.back().content;
        give_away(handover.to);
      },
      [&](const Decline& decline) {
        room.content = decline.content;
        give_away(0);
      },
      [&](const Closing& closing) { end_room(rows, room.id, tick, closing.failure); },
      [&](Retirement) {
        if (!is_awaited(rows, room)) return end_room(rows, room.id, tick, "");
        receipt.ending = Receipt::Ending::refused;
      }};
  std::visit(apply, *record.ending);
}

}  // namespace

bool Record::is_urgent() const {
  const auto moves_a_player = [](const room::Consequence& consequence) {
    return !std::holds_alternative<room::Payment>(consequence);
  };
  return ending || locked.has_value() || std::ranges::any_of(consequences, moves_a_player);
}

bool Record::cancel_handover() {
  if (!ends_in<Handover>()) return false;
  ending.reset();
  return true;
}

RoomSettings settings_of(const room::Origin& origin) {
  const content::Blueprint& row = *origin.blueprint;
  return {origin.content->hash, origin.tick_ms, row.capacity, row.needs_ticket, row.needs_portal};
}

// An arrival or a reward leaves the room's row alone, so it does not wait for those who join.
void need_record(Needs& needs, const Record& record) {
  const RoomId room = record.progress.room;
  if (record.changes_room_row()) needs.rooms.insert(room);
  if (record.ends_in<Closing>()) needs.ending_rooms.insert(room);
  for (const room::Consequence& consequence : record.consequences) {
    std::visit(
        [&](const auto& what) {
          if constexpr (requires { what.who; }) needs.accounts.insert(what.who.account);
        },
        consequence);
    if (const auto* payment = std::get_if<room::Payment>(&consequence)) {
      needs.ledger_entries += payment->items.size();
    } else if (!std::holds_alternative<room::Arrival>(consequence)) {
      needs.rooms.insert(room);
    }
  }
}

Receipt apply_record(Rows& rows, NodeId owner, const Record& record, Placement& placement) {
  Receipt receipt{.room = record.progress.room, .consequences = record.consequences.size()};
  Room* room = rows.find_room(receipt.room);
  // A room to which nobody came in time may have been ended while its node was opening it.
  if (record.changes_room_row() && (room == nullptr || room->owner != owner)) {
    receipt.ending = Receipt::Ending::done;
    return receipt;
  }
  if (record.opened_with_state_version != 0) {
    room->is_running = true;
    room->state_version = record.opened_with_state_version;
    room->tick = record.progress.tick;
    if (record.is_rewound) room->rewound_epoch = record.epoch;
  }
  if (record.locked) room->is_locked = *record.locked;
  if (record.settings) apply_settings(*room, *record.settings);
  if (!record.declined_content.empty()) {
    room->declined_content = record.declined_content;
    room->content_refusal = record.content_refusal;
  }
  if (record.is_proven) room->crashes = 0;
  rows.finished_orders.insert(rows.finished_orders.end(), record.orders.begin(),
                              record.orders.end());
  apply_consequences(rows, record, receipt);
  if (record.ending) apply_ending(rows, *room, record, placement, receipt);
  return receipt;
}

}  // namespace troupe::store
