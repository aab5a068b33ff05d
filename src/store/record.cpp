#include "store/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/overloaded.hpp"
#include "store/consequences.hpp"
#include "store/ownership.hpp"
#include "value/utf8.hpp"

namespace troupe::store {
namespace {

void apply_settings(Room& room, const RoomSettings& settings) {
  room.content = settings.content;
  room.tick_ms = settings.tick_ms;
  room.capacity = settings.capacity;
  room.needs_ticket = settings.needs_ticket;
  room.needs_portal = settings.needs_portal;
}

// The text of a failure can quote a player's bytes. PostgreSQL would reject those if they are not
// text, and the room's last ticks would be lost with them.
std::string storable_failure(const std::string& failure) {
  const bool is_text = value::is_utf8(failure) && failure.find('\0') == std::string::npos;
  return is_text ? failure : fmt::format("{:?}", failure);
}

void close_room(Rows& rows, const Room& room, Tick tick, const CloseRequest& closing) {
  const std::string failure = storable_failure(closing.failure);
  if (!room.is_service) return end_room(rows, room.id, tick, failure);
  if (failure.empty()) return forget_service(rows, room);
  suspend_service(rows, room, failure, closing.suspects);
}

void apply_ending(Rows& rows, Room& room, const RoomRecord& record, Placement& placement,
                  CommitReceipt& receipt) {
  const Tick tick = record.progress.tick;
  const auto give_away = [&](NodeId preferred) {
    receipt.new_owner = placement.choose_owner(room, preferred, room.owner);
    assign_room(room, receipt.new_owner, tick);
  };
  receipt.ending = CommitReceipt::Ending::done;
  const auto apply_move = [&](const MoveRequest& move) {
    if (move.command != 0) rows.finished_commands.push_back(move.command);
    if (!record.checkpoints.empty()) room.content = record.checkpoints.back().content;
    give_away(move.to);
  };
  const auto apply_reassign = [&](const ReassignRequest& request) {
    room.content = request.content;
    give_away(0);
  };
  const auto apply_close = [&](const CloseRequest& request) {
    close_room(rows, room, tick, request);
  };
  const auto apply_sleep = [&](const SleepRequest& request) {
    if (!put_to_sleep(rows, room, tick, request)) receipt.ending = CommitReceipt::Ending::refused;
  };
  const auto apply_retire = [&](RetireRequest) {
    if (!has_expected_players(rows, room)) return end_room(rows, room.id, tick, "");
    receipt.ending = CommitReceipt::Ending::refused;
  };
  const Overloaded apply{apply_move, apply_reassign, apply_close, apply_sleep, apply_retire};
  std::visit(apply, *record.ending);
}

}  // namespace

bool RoomRecord::is_urgent() const {
  const auto can_wait = [](const room::Consequence& consequence) {
    return std::holds_alternative<room::RewardGrant>(consequence) ||
           std::holds_alternative<room::DataChange>(consequence);
  };
  return ending || locked.has_value() || has_requested_checkpoint || !taken.empty() ||
         !accounts_to_refresh.empty() || !std::ranges::all_of(consequences, can_wait);
}

bool RoomRecord::has_requests() const {
  using namespace room;
  const auto is_about_a_seat = [](const Consequence& each) {
    return std::holds_alternative<Arrival>(each) || std::holds_alternative<Departure>(each) ||
           std::holds_alternative<LostArrival>(each) ||
           std::holds_alternative<DepartureDelay>(each);
  };
  return !taken.empty() || !std::ranges::all_of(consequences, is_about_a_seat);
}

std::size_t RoomRecord::weight() const {
  const auto with = [](const Value& value) { return 1 + value.bytes.size() / 1024; };
  const Overloaded weigh{[](const room::DataChange&) -> std::size_t { return 0; },
                         [&](const room::Mail& mail) { return with(mail.message.value); },
                         [&](const room::Tell& tell) { return with(tell.message.value); },
                         [&](const room::Reply& reply) { return with(reply.result.value); },
                         [&](const room::OpenRoom& opening) { return with(opening.params); },
                         [&](const room::Transfer& transfer) {
                           return with(transfer.context) + transfer.changes.size();
                         },
                         [](const auto&) -> std::size_t { return 1; }};
  std::size_t sum = 0;
  for (const room::Consequence& consequence : consequences) sum += std::visit(weigh, consequence);
  return sum;
}

bool RoomRecord::cancel_move() {
  if (!ends_in<MoveRequest>()) return false;
  ending.reset();
  return true;
}

RoomSettings settings_of(const room::Origin& origin) {
  const content::Blueprint& row = *origin.blueprint;
  return {origin.content->hash, origin.tick_ms, row.capacity, row.needs_ticket, row.needs_portal};
}

void need_record(NeededRows& needs, const RoomRecord& record) {
  const RoomId room = record.progress.room;
  if (record.changes_room_row()) needs.rooms.insert(room);
  if (record.ends_in<CloseRequest>()) needs.ending_rooms.insert(room);
  if (record.ends_in<RetireRequest>()) needs.invitations.insert(room);
  if (record.ends_in<SleepRequest>()) needs.service_rooms.insert(room);
  need_consequences(needs, record);
}

CommitReceipt apply_record(Rows& rows, NodeId owner, const RoomRecord& record,
                           const RoomPolicy& policy) {
  CommitReceipt receipt{
      .room = record.progress.room, .weight = record.weight(), .taken = record.taken.size()};
  Room* room = rows.find_room(receipt.room);
  // The janitor may have ended the room while this node was opening it, if no player came in time.
  if (record.changes_room_row() && (room == nullptr || room->owner != owner)) {
    receipt.ending = CommitReceipt::Ending::done;
    return receipt;
  }
  if (record.opened_with_state_version != 0) {
    room->is_running = true;
    room->params.clear();
    // A service's waiting items can be read only once it is marked as running.
    if (room->is_service) rows.owners_to_notify.insert(owner);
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
  if (record.has_run_stably) room->crashes = 0;
  rows.finished_commands.insert(rows.finished_commands.end(), record.commands.begin(),
                                record.commands.end());
  apply_consequences(rows, record, policy, receipt);
  if (record.ending) apply_ending(rows, *room, record, policy.placement, receipt);
  return receipt;
}

}  // namespace troupe::store
