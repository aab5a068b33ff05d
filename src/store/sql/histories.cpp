#include "store/sql/histories.hpp"

#include "store/checkpoint_deltas.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/tables.hpp"

namespace troupe::store {
namespace {

// Gives two columns for a row of `checkpoints AS own`: its state, and the base of that if it is a
// delta. $2 must be empty bytes.
constexpr const char* state_and_base = R"(state, CASE WHEN is_delta = 0 THEN $2 ELSE coalesce(
    (SELECT state FROM checkpoints WHERE room = own.room AND is_interim = 0
     ORDER BY tick DESC LIMIT 1), $2) END)";

/// Reads the columns of `state_and_base`. A damaged delta is returned as it is. It then fails like
/// any checkpoint that cannot be read, which harms no other room.
Bytes read_state(Row& row) {
  Bytes state = row.bytes();
  const Bytes base = row.bytes();
  if (base.empty()) return state;
  return apply_delta(base, state).value_or(std::move(state));
}

void trim_history(Database& db, RoomId room, Tick keep_from) {
  db.execute(R"(DELETE FROM checkpoints WHERE room = $1
                AND tick < (SELECT max(tick) FROM checkpoints WHERE room = $1 AND tick <= $2))",
             {room, keep_from});
  db.execute(R"(DELETE FROM journal WHERE room = $1
                AND last_tick <= (SELECT min(tick) FROM checkpoints WHERE room = $1))",
             {room});
}

/// Queues the query. `journal` is filled, and `last_tick` raised, by the next sync().
void select_journal(Database& db, RoomId room, Tick after, Bytes& journal, Tick& last_tick) {
  db.select(
      "SELECT last_tick, inputs FROM journal WHERE room = $1 AND last_tick > $2 ORDER BY last_tick",
      {room, after}, [&journal, &last_tick](Row& row) {
        last_tick = std::max(last_tick, row.number());
        append(journal, bytes_of(row.text()));
      });
}

/// Queues the queries for the rooms' players. The query that fills `stored` must be queued first.
void select_players(Database& db, const Argument& rooms, std::map<RoomId, StoredRoom>& stored) {
  const auto balances = std::make_shared<std::map<std::string, Balances>>();
  select_rows<BalanceRow>(
      db, "account = ANY(ARRAY(SELECT name FROM accounts WHERE room = ANY($1) AND room <> 0))",
      {rooms},
      [balances](const BalanceRow& row) { (*balances)[row.account][row.item] = row.amount; });
  db.select(R"(SELECT room, player, name, visit, loadout FROM accounts
               WHERE room = ANY($1) AND room <> 0 AND has_entered = 1)",
            {rooms}, [balances, &stored](Row& row) {
              const auto found = stored.find(row.number());
              if (found == stored.end()) return;
              StoredRoom::Player& player = found->second.players.emplace_back();
              player.who = {row.number<ObjectId>(), row.text(), row.number()};
              Account account;
              account.loadout = row.bytes();
              player.account_state =
                  account.profile((*balances)[player.who.account]).account_state();
            });
}

}  // namespace

void write_histories(Database& db, std::span<const RoomRecord> records) {
  std::vector<Argument> checkpoints;
  std::vector<Argument> journals;
  std::vector<RoomId> with_checkpoints;
  for (const RoomRecord& record : records) {
    const RoomId room = record.progress.room;
    if (!record.checkpoints.empty()) with_checkpoints.push_back(room);
    for (const Checkpoint& each : record.checkpoints) {
      // The journal past this checkpoint is void. That includes a row that spans the checkpoint,
      // since the history starts anew from here.
      const bool is_new_room = record.epoch == 1 && each.tick == 0;
      if (each.follows_gap && !is_new_room) {
        db.execute("DELETE FROM journal WHERE room = $1 AND last_tick > $2", {room, each.tick});
      }
      checkpoints.insert(checkpoints.end(), {room, each.tick, each.content, each.follows_gap,
                                             each.is_interim, each.is_delta, each.state});
    }
    // Even a row without inputs makes a takeover replay up to the tick that had the consequences.
    if (record.journal.empty() && record.consequences.empty()) continue;
    journals.insert(journals.end(), {room, record.progress.tick, record.journal});
  }
  if (!with_checkpoints.empty()) {
    db.execute("DELETE FROM checkpoints WHERE room = ANY($1) AND is_interim = 1",
               {list_of(with_checkpoints)});
  }
  db.insert(
      "INSERT INTO checkpoints (room, tick, content, follows_gap, is_interim, is_delta, state)",
      checkpoints, 7,
      R"(ON CONFLICT (room, tick) DO UPDATE SET state = excluded.state,
               follows_gap = checkpoints.follows_gap | excluded.follows_gap)");
  db.insert("INSERT INTO journal (room, last_tick, inputs)", journals, 3,
            "ON CONFLICT (room, last_tick) DO NOTHING");
  for (const RoomRecord& record : records) {
    Tick keep_from = 0;
    for (const Checkpoint& each : record.checkpoints)
      keep_from = std::max(keep_from, each.keep_from);
    if (keep_from > 0) trim_history(db, record.progress.room, keep_from);
  }
}

void probe_journal_write(Database& db, NodeId node, Tick tick) {
  const RoomId no_room = -node;
  db.execute("INSERT INTO journal (room, last_tick, inputs) VALUES ($1, $2, $3)",
             {no_room, tick, Bytes()});
  db.execute("DELETE FROM journal WHERE room = $1 AND last_tick = $2", {no_room, tick});
}

std::map<RoomId, StoredRoom> read_rooms(Database& db, const std::set<RoomId>& rooms) {
  std::map<RoomId, StoredRoom> stored;
  std::map<RoomId, Tick> with_journal;  // The tick of each one's checkpoint.
  const Argument ids = list_of(rooms);
  select_rows<Room>(db, "id = ANY($1)", {ids},
                    [&](const Room& room) { stored[room.id] = {room, room.content}; });
  static const std::string last_checkpoints = fmt::format(R"(
    SELECT room, tick, content, {}, coalesce(
      (SELECT last_tick FROM journal WHERE room = own.room ORDER BY last_tick DESC LIMIT 1), 0)
    FROM checkpoints AS own WHERE room = ANY($1)
    AND tick = (SELECT tick FROM checkpoints WHERE room = own.room ORDER BY tick DESC LIMIT 1))",
                                                          state_and_base);
  db.select(last_checkpoints, {ids, Bytes()}, [&](Row& row) {
    const auto found = stored.find(row.number());
    if (found == stored.end()) return;
    const Tick tick = row.number();
    found->second.content = row.text();
    found->second.checkpoint = read_state(row);
    if (row.number() > tick) with_journal[found->first] = tick;
  });
  select_players(db, ids, stored);
  std::int64_t now = 0;
  db.read_clock(now);
  select_rows<Service>(db, "room = ANY($1)", {ids}, [&](const Service& service) {
    const auto found = stored.find(service.room);
    if (found == stored.end()) return;
    found->second.service = service;
    found->second.now = now;
  });
  db.sync();
  if (with_journal.empty()) return stored;

  for (const auto& [room, tick] : with_journal) {
    select_journal(db, room, tick, stored[room].journal, stored[room].room.tick);
  }
  db.sync();
  return stored;
}

std::optional<Bytes> read_last_checkpoint(Database& db, RoomId room) {
  static const std::string sql =
      fmt::format("SELECT {} FROM checkpoints AS own WHERE room = $1 ORDER BY tick DESC LIMIT 1",
                  state_and_base);
  auto row = db.first(sql, {room, Bytes()});
  return row ? std::optional(read_state(*row)) : std::nullopt;
}

std::optional<Tick> last_stored_tick(Database& db, RoomId id) {
  if (const auto room = find_room(db, id)) {
    for (const RoomProgress& progress : read_progress(db, room->owner)) {
      if (progress.room == id && room->is_running) return progress.tick;
    }
    return room->tick;
  }
  auto past = db.first(R"(SELECT tick FROM past_rooms WHERE id = $1
                          UNION ALL SELECT tick FROM services WHERE room = $1)",
                       {id});
  return past ? std::optional(past->number()) : std::nullopt;
}

std::optional<room::History> read_history(Database& db, RoomId room) {
  db.begin_reading();
  std::optional<room::History> history;
  if (const auto last_tick = last_stored_tick(db, room)) {
    history = {.room = room, .last_tick = *last_tick};
    select_journal(db, room, -1, history->journal, history->last_tick);
    std::set<std::string> hashes;
    static const std::string checkpoints = fmt::format(
        "SELECT content, {}, follows_gap FROM checkpoints AS own WHERE room = $1 ORDER BY tick",
        state_and_base);
    for (Row& row : db.query(checkpoints, {room, Bytes()})) {
      hashes.insert(row.text());
      history->checkpoints.push_back({read_state(row), row.number<bool>()});
    }
    for (const auto& hash : hashes) history->contents.push_back(read_content(db, hash).value());
  }
  db.commit();
  return history;
}

void erase_histories(Database& db, const std::vector<RoomId>& rooms) {
  if (rooms.empty()) return;
  db.execute("DELETE FROM checkpoints WHERE room = ANY($1)", {list_of(rooms)});
  db.execute("DELETE FROM journal WHERE room = ANY($1)", {list_of(rooms)});
}

bool delete_old_histories(Database& db, std::int64_t ended_before) {
  constexpr std::size_t max_at_once = 500;
  std::vector<RoomId> rooms;
  for (Row& row : db.query(R"(
         SELECT id FROM past_rooms WHERE has_failed = 0 AND ended_at < $1
         UNION ALL
         SELECT id FROM (SELECT id FROM past_rooms WHERE has_failed = 1
                         ORDER BY ended_at DESC LIMIT 1000 OFFSET 100) AS surplus
         LIMIT $2)",
                           {ended_before, max_at_once})) {
    rooms.push_back(row.number());
  }
  if (rooms.empty()) return false;
  db.begin();
  db.execute("DELETE FROM past_rooms WHERE id = ANY($1)", {list_of(rooms)});
  erase_histories(db, rooms);
  db.commit();
  return rooms.size() == max_at_once;
}

}  // namespace troupe::store
