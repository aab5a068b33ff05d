#include "store/sql/load.hpp"

#include "store/sql/locks.hpp"
#include "store/sql/tables.hpp"

// Each statement finds its rows by `key = ANY(...)`, which is an index lookup whatever the planner
// believes about the size of the table.
namespace troupe::store {
namespace {

void select_accounts(Database& db, const NeededRows& needs, const std::string& locking,
                     Rows& rows) {
  const auto keep = [&rows](Account account) {
    const std::string name = account.name;
    rows.accounts[name] = std::move(account);
  };
  if (!needs.ending_rooms.empty()) {
    select_rows<Account>(db,
                         R"(name = ANY(ARRAY(
        SELECT name FROM accounts WHERE name = ANY($1)
        UNION ALL SELECT name FROM accounts WHERE room = ANY($2) AND room <> 0)))" +
                             locking,
                         {list_of(needs.accounts), list_of(needs.ending_rooms)}, keep);
  } else if (!needs.accounts.empty()) {
    select_rows<Account>(db, "name = ANY($1)" + locking, {list_of(needs.accounts)}, keep);
  }
}

void select_belongings(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.accounts.empty()) return;
  const Argument names = list_of(needs.accounts);
  db.select("SELECT account, item, amount FROM balances WHERE account = ANY($1)", {names},
            [&rows](Row& row) {
              Balances& balances = rows.balances[row.text()];
              const std::string item = row.text();
              balances[item] = row.number();
            });
  select_rows<EntryTicket>(db, "account = ANY($1)", {names}, [&rows](const EntryTicket& ticket) {
    rows.tickets[ticket.hash] = ticket;
  });
  if (needs.accounts_with_rooms.empty()) return;
  db.select(
      R"(SELECT id FROM rooms
               WHERE id = ANY(ARRAY(SELECT avatar_room FROM accounts WHERE name = ANY($1))))",
      {list_of(needs.accounts_with_rooms)},
      [&rows](Row& row) { rows.open_avatar_rooms.insert(row.number()); });
  if (needs.joins == 0) return;
  db.select(R"(SELECT creator, count(*) FROM rooms WHERE creator = ANY($1) AND creator <> ''
               GROUP BY creator)",
            {list_of(needs.accounts_with_rooms)}, [&rows](Row& row) {
              const std::string creator = row.text();
              rows.rooms_created[creator] = row.number<int>();
            });
}

// Data is large, so it is read only for those who are about to take it into a room.
void select_data(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.accounts_with_rooms.empty() && needs.arrivals.empty()) return;
  db.select(R"(SELECT account, data FROM player_data WHERE account = ANY(ARRAY(
      SELECT name FROM accounts WHERE name = ANY($1) AND has_entered = 0
      UNION ALL SELECT name FROM accounts WHERE name = ANY($2) AND replaced_stay = stay)))",
            {list_of(needs.accounts_with_rooms), list_of(needs.arrivals)}, [&rows](Row& row) {
              Value& data = rows.player_data[row.text()];
              data.bytes = row.bytes();
            });
}

void select_listeners(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.message_recipients.empty()) return;
  db.select("SELECT name, gateway, player FROM accounts WHERE name = ANY($1) AND gateway + 0 <> 0",
            {list_of(needs.message_recipients)}, [&rows](Row& row) {
              Rows::Listener& listener = rows.message_recipients[row.text()];
              listener = {row.number(), row.number<ObjectId>()};
            });
}

void select_services_woken(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.callers.empty()) return;
  db.select(R"(SELECT opener, count(*) FROM services WHERE opener = ANY($1) AND opener <> ''
               GROUP BY opener)",
            {list_of(needs.callers)}, [&rows](Row& row) {
              int& count = rows.services_woken[row.text()];
              count = row.number<int>();
            });
}

// The inboxes are measured only once the services are locked, so an empty one stays empty.
void lock_services_and_select_inboxes(Database& db, const NeededRows& needs, Rows& rows) {
  std::set<RoomId> rooms = needs.service_rooms;
  rooms.insert(needs.ending_rooms.begin(), needs.ending_rooms.end());
  const Argument addresses = list_of(needs.services);
  if (!needs.services.empty() || !rooms.empty()) {
    select_rows<Service>(db, R"(address = ANY(ARRAY(
        SELECT address FROM services WHERE address = ANY($1)
        UNION ALL SELECT address FROM services WHERE room = ANY($2))) ORDER BY address FOR UPDATE)",
                         {addresses, list_of(rooms)}, [&rows](const Service& service) {
                           rows.services[service.address] = service;
                         });
  }

  rooms.insert(needs.receivers.begin(), needs.receivers.end());
  if (needs.services.empty() && rooms.empty()) return;
  const std::string wanted = R"(= ANY(ARRAY(
      SELECT * FROM unnest($2) UNION ALL SELECT room FROM services WHERE address = ANY($1))))";
  db.select("SELECT id, owner, is_service FROM rooms WHERE id " + wanted,
            {addresses, list_of(rooms)}, [&rows](Row& row) {
              Rows::Receiver& receiver = rows.receivers[row.number()];
              receiver = {row.number(), row.number<bool>()};
            });
  db.select(
      "SELECT room, count(*), CAST(sum(length(item)) AS BIGINT), min(id) FROM inbox WHERE room " +
          wanted + " GROUP BY room",
      {addresses, list_of(rooms)}, [&rows](Row& row) {
        InboxSize& size = rows.inbox_sizes[row.number()];
        size = {row.number(), row.number(), row.number()};
      });
}

void lock_names(Database& db, const NeededRows& needs) {
  std::set<std::int64_t> keys;
  for (const std::string& name : needs.room_names) keys.insert(lock_key::name(name));
  for (const std::string& key : needs.transfer_keys) keys.insert(lock_key::name(key));
  for (const RoomId party : needs.parties) keys.insert(lock_key::name(std::to_string(party)));
  db.lock({keys.begin(), keys.end()}, Database::LockMode::exclusive);
}

void select_rooms(Database& db, const NeededRows& needs, const std::vector<NodeId>& busy_nodes,
                  const std::string& locking, Rows& rows) {
  if (needs.rooms.empty() && needs.accounts.empty()) return;
  select_rows<Room>(
      db,
      R"(id = ANY(ARRAY(
      SELECT id FROM rooms WHERE id = ANY($1)
      UNION ALL SELECT other_room FROM accounts WHERE name = ANY($2) AND other_room <> 0
      UNION ALL SELECT room FROM accounts WHERE name = ANY($3)
      UNION ALL SELECT other_room FROM accounts WHERE room = ANY($4) AND room <> 0
      UNION ALL SELECT id FROM rooms WHERE id = ANY($8)
      UNION ALL SELECT id FROM rooms WHERE party = ANY($8) AND party <> 0
      UNION ALL SELECT id FROM (
        SELECT id, sum(capacity - seats) OVER (PARTITION BY name, blueprint, has_refused ORDER BY id)
                   - (capacity - seats) AS free_in_older_rooms
        FROM rooms WHERE is_private = 0 AND name = ANY($5) AND seats < capacity
                     AND is_locked = 0 AND NOT (owner = ANY($6))) AS vacant
      WHERE free_in_older_rooms < $7)))" +
          locking,
      {list_of(needs.rooms), list_of(needs.accounts), list_of(needs.accounts_with_rooms),
       list_of(needs.ending_rooms), list_of(needs.room_names), list_of(busy_nodes), needs.joins,
       list_of(needs.parties)},
      [&rows](const Room& room) { rows.rooms[room.id] = room; });
  if (needs.rooms.empty()) return;
  select_rows<Invitation>(db, "room = ANY($1)", {list_of(needs.rooms)}, [&rows](Invitation each) {
    rows.invitations.push_back(std::move(each));
  });
}

}  // namespace

void lock_rows(Database& db, const NeededRows& needs, const std::vector<NodeId>& busy_nodes,
               Rows& rows) {
  select_accounts(db, needs, " ORDER BY name FOR UPDATE", rows);
  select_belongings(db, needs, rows);
  select_data(db, needs, rows);
  select_listeners(db, needs, rows);
  select_services_woken(db, needs, rows);
  // Many nodes want the same names and rooms, so these are locked last, for the shortest time.
  lock_names(db, needs);
  lock_services_and_select_inboxes(db, needs, rows);
  select_rooms(db, needs, busy_nodes, " ORDER BY id FOR UPDATE", rows);
  db.read_clock(rows.now);
}

Rows read_rows(Database& db, const NeededRows& needs) {
  Rows rows;
  db.begin_reading();
  select_accounts(db, needs, "", rows);
  select_belongings(db, needs, rows);
  select_data(db, needs, rows);
  select_rooms(db, needs, {}, "", rows);
  db.read_clock(rows.now);
  db.commit();
  return rows;
}

}  // namespace troupe::store
