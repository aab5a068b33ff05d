#include "store/rooms.hpp"

#include <boost/endian/conversion.hpp>

#include "core/reason.hpp"
#include "store/seats.hpp"

namespace troupe::store {
namespace {

std::vector<Room> select_rooms(Database& db, const std::string& condition, Arguments arguments) {
  std::vector<Room> rooms;
  for (Row& row : db.query(R"(SELECT id, name, blueprint, kind, content, seed, is_private,
                                     needs_ticket, creator, capacity,
                                     owner, epoch, is_running, seats, state_version, tick, crashes
                              FROM rooms WHERE )" +
                               condition,
                           arguments)) {
    rooms.push_back({row.number(), row.text(), row.text(), row.text(), row.text(),
                     row.number<std::uint64_t>(), row.number<bool>(), row.number<bool>(),
                     row.text(), row.number<int>(), row.number(), row.number<Epoch>(),
                     row.number<bool>(), row.number<int>(), row.number<int>(), row.number(),
                     row.number<int>()});
  }
  return rooms;
}

// One of the rooms that keep losing their node may be what kills it. They come back at different
// times, so that the others get to run and are not closed along with it.
bool must_wait(const Room& room) {
  constexpr int suspicious_crashes = 3;
  return room.crashes >= suspicious_crashes && secret_bytes(1).front() % 5 != 0;
}

}  // namespace

std::optional<Room> find_room(Database& db, RoomId room) {
  return room == 0 ? std::nullopt : first_of(select_rooms(db, "id = $1", {room}));
}

std::optional<Room> find_vacant_room(Database& db, const std::string& name,
                                     const std::string& blueprint) {
  return first_of(select_rooms(db, R"(is_private = 0 AND name = $1 AND $2 IN (blueprint, '')
                                        AND seats < capacity
                                        AND owner NOT IN (SELECT id FROM nodes WHERE is_busy = 1)
                                        ORDER BY id LIMIT 1)",
                               {name, blueprint}));
}

std::vector<Room> list_rooms(Database& db, const RoomFilter& filter) {
  return select_rooms(
      db, R"(id > $1 AND is_private <= $2 AND $4 IN (owner, 0)
        AND ($5 IN ('', CAST(id AS TEXT)) OR replace(lower(name), lower($5), '') <> lower(name))
        ORDER BY id LIMIT $3)",
      {filter.after, !filter.public_only, filter.limit, filter.owner, filter.search});
}

std::vector<Room> list_orphans(Database& db) {
  return select_rooms(db, "owner = 0 ORDER BY seats DESC", {});
}

std::vector<RoomId> rooms_to_open(Database& db, NodeId owner) {
  std::vector<RoomId> rooms;
  for (Row& row : db.query(R"(SELECT id FROM rooms WHERE owner = $1 AND is_running = 0
                              AND state_version <> 0)",
                           {owner})) {
    rooms.push_back(row.number());
  }
  return rooms;
}

std::map<NodeId, Holdings> holdings_by_node(Database& db) {
  std::map<NodeId, Holdings> holdings;
  for (Row& row :
       db.query("SELECT owner, count(*), CAST(sum(seats) AS BIGINT) FROM rooms GROUP BY owner")) {
    const NodeId owner = row.number();
    holdings[owner] = {row.number(), row.number()};
  }
  return holdings;
}

std::vector<PastRoom> list_failed_rooms(Database& db) {
  std::vector<PastRoom> rooms;
  for (Row& row : db.query(R"(SELECT id, name, tick, ended_at, failure FROM past_rooms
                              WHERE has_failed = 1 ORDER BY ended_at DESC)")) {
    rooms.push_back({row.number(), row.text(), row.number(), row.number(), row.text()});
  }
  return rooms;
}

std::int64_t count_rooms_created_by(Database& db, const std::string& account) {
  return db.number("SELECT count(*) FROM rooms WHERE creator = $1 AND creator <> ''", {account});
}

const char* create_room(Transaction& tx, Room& room) {
  room.owner = tx.choose_owner(room);
  if (room.owner == 0) return reason::no_room_host;
  if (tx.is_busy(room.owner)) return reason::busy;
  room.id = tx.db.number("UPDATE cluster SET last_room = last_room + 1 RETURNING last_room");
  room.seed = boost::endian::load_little_u48(secret_bytes(6).data());
  tx.db.execute(R"(
    INSERT INTO rooms (id, name, blueprint, kind, content, seed, is_private, capacity, owner,
                       needs_ticket, creator)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11))",
                {room.id, room.name, room.blueprint, room.kind, room.content, room.seed,
                 room.is_private, room.capacity, room.owner, room.needs_ticket, room.creator});
  return nullptr;
}

void assign_room(Transaction& tx, RoomId room, NodeId owner, Tick tick) {
  tx.db.execute(
      "UPDATE rooms SET owner = $2, epoch = epoch + 1, is_running = 0, tick = $3 WHERE id = $1",
      {room, owner, tick});
}

void orphan_rooms(Transaction& tx, NodeId owner, std::span<const RoomProgress> progress) {
  hold_reservations(tx, owner);
  for (const RoomProgress& room : progress) {
    tx.db.execute(R"(UPDATE rooms SET tick = $3
                     WHERE id = $1 AND owner = $2 AND is_running = 1 AND tick < $3)",
                  {room.room, owner, room.tick});
  }
  tx.db.execute(
      "UPDATE rooms SET owner = 0, is_running = 0, crashes = crashes + 1 WHERE owner = $1",
      {owner});
}

int adopt_orphans(Transaction& tx) {
  int adopted = 0;
  for (const Room& room : list_orphans(tx.db)) {
    if (must_wait(room)) continue;
    if (const NodeId owner = tx.choose_owner(room); owner != 0) {
      assign_room(tx, room.id, owner, room.tick);
      ++adopted;
    }
  }
  return adopted;
}

void end_room(Transaction& tx, RoomId room, Tick tick, const std::string& failure) {
  free_seats(tx, room, failure.empty() ? reason::room_closed : reason::room_failed);
  tx.db.execute(R"(INSERT INTO past_rooms (id, name, tick, ended_at, has_failed, failure)
                   SELECT id, name, $2, $3, $4, $5 FROM rooms WHERE id = $1)",
                {room, tick, tx.now, !failure.empty(), failure});
  tx.db.execute("DELETE FROM rooms WHERE id = $1", {room});
}

void end_unwanted_rooms(Transaction& tx) {
  for (const Room& room : select_rooms(
           tx.db, "state_version = 0 AND seats = 0 AND id NOT IN (SELECT room FROM invitations)",
           {})) {
    end_room(tx, room.id, 0, "");
  }
}

}  // namespace troupe::store
