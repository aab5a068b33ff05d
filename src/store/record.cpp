#include "store/record.hpp"

#include "core/overloaded.hpp"
#include "store/admissions.hpp"
#include "store/ledger.hpp"
#include "store/rooms.hpp"
#include "store/seats.hpp"

namespace troupe::store {
namespace {

void write_checkpoint(Database& db, RoomId room, const Checkpoint& checkpoint) {
  if (checkpoint.follows_gap) {
    // The row that spans the checkpoint also holds ticks that are about to be played anew.
    db.execute("DELETE FROM journal WHERE room = $1 AND last_tick > $2", {room, checkpoint.tick});
  }
  db.execute(R"(
    INSERT INTO checkpoints (room, tick, content, follows_gap, state) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (room, tick) DO UPDATE
    SET follows_gap = checkpoints.follows_gap | $4, state = $5)",
             {room, checkpoint.tick, checkpoint.content, checkpoint.follows_gap, checkpoint.state});
  if (checkpoint.keep_from <= 0) return;
  db.execute(R"(DELETE FROM checkpoints WHERE room = $1
                AND tick < (SELECT max(tick) FROM checkpoints WHERE room = $1 AND tick <= $2))",
             {room, checkpoint.keep_from});
  db.execute(R"(DELETE FROM journal WHERE room = $1
                AND last_tick <= (SELECT min(tick) FROM checkpoints WHERE room = $1))",
             {room});
}

void write_consequences(Transaction& tx, const Record& record, Receipt& receipt) {
  const RoomId room = record.progress.room;
  const Overloaded write{
      [&](const room::Arrival& arrival) {
        if (!record_arrival(tx, room, arrival)) receipt.unseated.push_back(arrival.who);
      },
      [&](const room::Departure& departure) {
        record_departure(tx, room, departure);
        receipt.departed.push_back(departure.who);
      },
      [&](const room::Readmission& readmission) { record_readmission(tx, room, readmission); },
      [&](const room::Payment& payment) {
        const auto account = find_account(tx.db, payment.who.account);
        if (!account) return;
        pay(tx, room, record.epoch, payment);
        receipt.paid.push_back({payment.who.player, payment.items, read_profile(tx.db, *account)});
      }};
  for (const auto& consequence : record.consequences) std::visit(write, consequence);
  receipt.consequences = record.consequences.size();
}

void write_ending(Transaction& tx, NodeId owner, const Record& record, Receipt& receipt) {
  if (record.ending.index() == 0) return;
  // A room to which nobody came in time may have been ended while its node was opening it.
  const Room room = find_room(tx.db, record.progress.room).value_or(Room{});
  const Tick tick = record.progress.tick;
  const bool is_wanted = std::holds_alternative<Retirement>(record.ending) &&
                         (room.seats > 0 || has_invitations(tx, room.id));
  receipt.ending = is_wanted ? Receipt::Ending::refused : Receipt::Ending::done;
  if (is_wanted) return;

  if (const auto* handover = std::get_if<Handover>(&record.ending)) {
    receipt.new_owner = tx.choose_owner(room, handover->to, owner);
    assign_room(tx, room.id, receipt.new_owner, tick);
  } else {
    const auto* closing = std::get_if<Closing>(&record.ending);
    end_room(tx, room.id, tick, closing != nullptr ? closing->failure : "");
  }
}

}  // namespace

void write_history(Database& db, const Record& record) {
  const RoomId room = record.progress.room;
  for (const Checkpoint& checkpoint : record.checkpoints) write_checkpoint(db, room, checkpoint);
  // A row without inputs still makes a takeover replay the tick that had the consequences.
  if (record.journal.empty() && record.consequences.empty()) return;
  db.execute(R"(INSERT INTO journal (room, last_tick, inputs) VALUES ($1, $2, $3)
                ON CONFLICT (room, last_tick) DO NOTHING)",
             {room, record.progress.tick, record.journal});
}

Receipt write_shared(Transaction& tx, NodeId owner, const Record& record) {
  const RoomId room = record.progress.room;
  if (record.opened_with_state_version != 0) {
    tx.db.execute("UPDATE rooms SET is_running = 1, state_version = $2, tick = $3 WHERE id = $1",
                  {room, record.opened_with_state_version, record.progress.tick});
  }
  if (record.is_proven) tx.db.execute("UPDATE rooms SET crashes = 0 WHERE id = $1", {room});
  Receipt receipt{room};
  write_consequences(tx, record, receipt);
  write_ending(tx, owner, record, receipt);
  return receipt;
}

}  // namespace troupe::store
