#include "store/histories.hpp"

#include <set>

#include "store/account.hpp"
#include "store/contents.hpp"
#include "store/nodes.hpp"
#include "store/rooms.hpp"

namespace troupe::store {
namespace {

Bytes read_journal(Database& db, RoomId room, Tick after) {
  Bytes journal;
  for (Row& row :
       db.query("SELECT inputs FROM journal WHERE room = $1 AND last_tick > $2 ORDER BY last_tick",
                {room, after})) {
    append(journal, bytes_of(row.text()));
  }
  return journal;
}

Tick last_journalled_tick(Database& db, RoomId room) {
  return db.number("SELECT coalesce(max(last_tick), 0) FROM journal WHERE room = $1", {room});
}

}  // namespace

std::optional<Tick> last_stored_tick(Database& db, RoomId id) {
  if (const auto room = find_room(db, id)) {
    for (const RoomProgress& progress : read_progress(db, room->owner)) {
      if (progress.room == id && room->is_running) return progress.tick;
    }
    return room->tick;
  }
  auto past = db.first("SELECT tick FROM past_rooms WHERE id = $1", {id});
  return past ? std::optional(past->number()) : std::nullopt;
}

std::optional<StoredRoom> read_room(Database& db, RoomId room, NodeId owner) {
  const auto row = find_room(db, room);
  if (!row || row->owner != owner) return std::nullopt;
  StoredRoom stored{*row, row->content};
  auto checkpoint = db.first(
      "SELECT tick, content, state FROM checkpoints WHERE room = $1 ORDER BY tick DESC LIMIT 1",
      {room});
  if (!checkpoint) return stored;

  stored.journal = read_journal(db, room, checkpoint->number());
  stored.content = checkpoint->text();
  stored.checkpoint = checkpoint->bytes();
  stored.room.tick = std::max(stored.room.tick, last_journalled_tick(db, room));
  for (Row& guest :
       db.query(R"(SELECT player, name, stay, coalesce(amount, 0), loadout FROM accounts
                                LEFT JOIN balances ON account = name AND item = $2
                                WHERE room = $1 AND room <> 0 AND has_entered = 1)",
                {room, experience})) {
    stored.guests.push_back({{guest.number<ObjectId>(), guest.text(), guest.number()},
                             {guest.number(), decode_loadout(guest.bytes())}});
  }
  return stored;
}

std::optional<room::History> read_history(Database& db, RoomId room) {
  db.begin_reading();
  std::optional<room::History> history;
  if (const auto last_tick = last_stored_tick(db, room)) {
    history = {.room = room,
               .last_tick = std::max(*last_tick, last_journalled_tick(db, room)),
               .journal = read_journal(db, room, -1)};
    std::set<std::string> hashes;
    for (Row& row : db.query(
             "SELECT content, state, follows_gap FROM checkpoints WHERE room = $1 ORDER BY tick",
             {room})) {
      hashes.insert(row.text());
      history->checkpoints.push_back({row.bytes(), row.number<bool>()});
    }
    for (const auto& hash : hashes) history->contents.push_back(read_content(db, hash).value());
  }
  db.commit();
  return history;
}

std::vector<RoomId> histories_to_forget(Database& db, std::int64_t ended_before) {
  std::vector<RoomId> rooms;
  for (Row& row : db.query(R"(
         SELECT id FROM past_rooms WHERE has_failed = 0 AND ended_at < $1
         UNION ALL
         SELECT id FROM (SELECT id FROM past_rooms WHERE has_failed = 1
                         ORDER BY ended_at DESC LIMIT 1000 OFFSET 100) AS surplus
         LIMIT 1000)",
                           {ended_before})) {
    rooms.push_back(row.number());
  }
  return rooms;
}

void forget_history(Transaction& tx, RoomId room) {
  tx.db.execute("DELETE FROM journal WHERE room = $1", {room});
  tx.db.execute("DELETE FROM checkpoints WHERE room = $1", {room});
  tx.db.execute("DELETE FROM past_rooms WHERE id = $1", {room});
}

}  // namespace troupe::store
