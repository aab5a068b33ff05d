#include "store/sql/load.hpp"

#include "store/sql/locks.hpp"
#include "store/sql/tables.hpp"

// Each statement finds its rows by `key = ANY(...)`, which is an index lookup whatever the planner
// believes about the size of the table.
namespace troupe::store {
namespace {

void select_accounts(Database& db, const NeededRows& needs, const std::string& locking,
                     Rows& rows) {
  Argument::Texts names(needs.accounts.begin(), needs.accounts.end());
  for (const std::string& name : needs.accounts_without_balances) {
    if (!needs.accounts.contains(name)) names.emplace_back(name);
  }
  const auto keep = [&rows](Account account) {
    const std::string name = account.name;
    rows.accounts[name] = std::move(account);
  };
  if (!needs.ending_rooms.empty()) {
    const std::string condition = R"(name = ANY(ARRAY(
        SELECT name FROM accounts WHERE name = ANY($1)
        UNION ALL SELECT name FROM accounts WHERE room = ANY($2) AND room <> 0)))";
    select_rows<Account>(db, condition + locking,
                         {Argument(std::move(names)), list_of(needs.ending_rooms)}, keep);
  } else if (!names.empty()) {
    select_rows<Account>(db, "name = ANY($1)" + locking, {Argument(std::move(names))}, keep);
  }
}

void select_balances(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.accounts.empty()) return;
  select_rows<BalanceRow>(
      db, "account = ANY($1)", {list_of(needs.accounts)},
      [&rows](const BalanceRow& row) { rows.balances[row.account][row.item] = row.amount; });
}

// A join shows a ticket, and an arrival spends it.
void select_tickets(Database& db, const NeededRows& needs, Rows& rows) {
  std::set<std::string_view> holders(needs.arrivals.begin(), needs.arrivals.end());
  if (needs.joins > 0) {
    holders.insert(needs.accounts_with_rooms.begin(), needs.accounts_with_rooms.end());
  }
  if (holders.empty()) return;
  select_rows<EntryTicket>(
      db, "account = ANY($1)", {list_of(holders)},
      [&rows](const EntryTicket& ticket) { rows.tickets[ticket.hash] = ticket; });
}

void select_open_avatar_rooms(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.accounts_with_rooms.empty()) return;
  db.select(R"(SELECT id FROM rooms
               WHERE id = ANY(ARRAY(SELECT avatar_room FROM accounts WHERE name = ANY($1))))",
            {list_of(needs.accounts_with_rooms)},
            [&rows](Row& row) { rows.open_avatar_rooms.insert(row.number()); });
}

void select_rooms_created(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.accounts_with_rooms.empty() || needs.joins == 0) return;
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
  select_rows<PlayerDataRow>(
      db, R"(account = ANY(ARRAY(
      SELECT name FROM accounts WHERE name = ANY($1) AND has_entered = 0
      UNION ALL SELECT name FROM accounts WHERE name = ANY($2) AND replaced_data_visit = visit)))",
      {list_of(needs.accounts_with_rooms), list_of(needs.arrivals)},
      [&rows](PlayerDataRow row) { rows.player_data[row.account].bytes = std::move(row.data); });
}

void select_message_recipients(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.message_recipients.empty()) return;
  db.select("SELECT name, gateway, player FROM accounts WHERE name = ANY($1) AND gateway + 0 <> 0",
            {list_of(needs.message_recipients)}, [&rows](Row& row) {
              Rows::OnlinePlayer& recipient = rows.message_recipients[row.text()];
              recipient = {row.number(), row.number<ObjectId>()};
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

// At most one of `next_room` and `previous_room` is set, so their sum is that one.
void select_rooms(Database& db, const NeededRows& needs, const std::vector<NodeId>& busy_nodes,
                  const std::string& locking, Rows& rows) {
  if (needs.rooms.empty() && needs.seat_changes.empty()) return;
  const std::string condition = R"(id = ANY(ARRAY(
      SELECT id FROM rooms WHERE id = ANY($1)
      UNION ALL SELECT next_room + previous_room FROM accounts WHERE name = ANY($2)
      UNION ALL SELECT room FROM accounts WHERE name = ANY($3)
      UNION ALL SELECT next_room + previous_room FROM accounts WHERE room = ANY($4) AND room <> 0
      UNION ALL SELECT id FROM rooms WHERE id = ANY($8)
      UNION ALL SELECT id FROM rooms WHERE party = ANY($8) AND party <> 0
      UNION ALL SELECT id FROM (
        SELECT id, sum(capacity - seats) OVER (PARTITION BY name, blueprint, has_refused ORDER BY id)
                   - (capacity - seats) AS free_in_older_rooms
        FROM rooms WHERE is_private = 0 AND name = ANY($5) AND seats < capacity
                     AND is_locked = 0 AND NOT (owner = ANY($6))) AS vacant
      WHERE free_in_older_rooms < $7)))";
  select_rows<Room>(
      db, condition + locking,
      {list_of(needs.rooms), list_of(needs.seat_changes), list_of(needs.accounts_with_rooms),
       list_of(needs.ending_rooms), list_of(needs.room_names), list_of(busy_nodes), needs.joins,
       list_of(needs.parties)},
      [&rows](const Room& room) { rows.rooms[room.id] = room; });
}

void select_invitations(Database& db, const NeededRows& needs, Rows& rows) {
  if (needs.invitations.empty()) return;
  select_rows<Invitation>(
      db, "room = ANY($1)", {list_of(needs.invitations)},
      [&rows](Invitation each) { rows.invitations.push_back(std::move(each)); });
}

}  // namespace

void lock_rows(Database& db, const NeededRows& needs, const std::vector<NodeId>& busy_nodes,
               Rows& rows) {
  select_accounts(db, needs, " ORDER BY name FOR UPDATE", rows);
  select_balances(db, needs, rows);
  select_tickets(db, needs, rows);
  select_open_avatar_rooms(db, needs, rows);
  select_rooms_created(db, needs, rows);
  select_data(db, needs, rows);
  select_message_recipients(db, needs, rows);
  select_services_woken(db, needs, rows);
  // Many nodes want the same names and rooms, so these are locked last, for the shortest time.
  lock_names(db, needs);
  lock_services_and_select_inboxes(db, needs, rows);
  select_rooms(db, needs, busy_nodes, " ORDER BY id FOR UPDATE", rows);
  select_invitations(db, needs, rows);
  db.read_clock(rows.now);
}

Rows read_rows(Database& db, const NeededRows& needs) {
  Rows rows;
  db.begin_reading();
  select_accounts(db, needs, "", rows);
  select_balances(db, needs, rows);
  select_open_avatar_rooms(db, needs, rows);
  select_data(db, needs, rows);
  select_rooms(db, needs, {}, "", rows);
  db.read_clock(rows.now);
  db.commit();
  return rows;
}

}  // namespace troupe::store
