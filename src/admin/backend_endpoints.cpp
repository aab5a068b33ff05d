#include "admin/json_body.hpp"
#include "store/destination.hpp"
#include "store/mail.hpp"
#include "store/ownership.hpp"
#include "store/profiles.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/tables.hpp"
#include "troupe/reason.hpp"

namespace troupe::admin {
namespace {

/// An account that the backend creates is closed to guests.
store::Account& backend_account(const ApiCall& call, store::Rows& rows) {
  const std::string name = call.player_name();
  return rows.accounts.try_emplace(name, store::Account{name}).first->second;
}

template <class Table>
room::Loadout::Ids ids_in(const Table& table, const JsonBody& body, const char* key) {
  if (!body.has(key)) return std::nullopt;
  auto ids = body.ids(key);
  for (const std::uint32_t id : ids) {
    if (!table.contains(id))
      throw Refused(422, fmt::format("the content's {} have no id {}", key, id));
  }
  return ids;
}

Json put_loadout(const ApiCall& call) {
  const JsonBody body(call, {"skills", "operators"});
  const auto content = call.inspector.current_content(call.db);
  const room::Loadout loadout{ids_in(content->skills, body, "skills"),
                              ids_in(content->operators, body, "operators")};
  store::Transaction tx(call.db, {.accounts = {call.player_name()}});
  store::Account& account = backend_account(call, tx.rows);
  account.loadout = store::encode_loadout(loadout);
  notify_profile_change(tx.rows, account, {}, *content);
  tx.commit();
  return describe_player(call);
}

Json delete_player(const ApiCall& call) {
  turn_out(call, reason::kicked);
  Surroundings surroundings(call);
  const store::RoomPolicy policy = surroundings.policy();
  store::NeededRows needs{.accounts = {call.player_name()}};
  if (policy.content.blueprints.contains(store::accounts_service))
    store::need_address(needs, store::accounts_service);
  store::Transaction tx(call.db, needs);
  const store::Account& account = call.account_in(tx.rows);
  if (account.room != 0 || account.gateway != 0)
    throw Refused(409, "the player has logged in again");
  erase_account(call.db, account.name);
  mail_account_deletion(tx.rows, account.name, policy);
  tx.commit();
  return {{"player", account.name}, {"deleted", true}};
}

store::Room planned_room(const ApiCall& call, const JsonBody& body) {
  const std::string blueprint = body.text("blueprint");
  auto room = store::plan_room(blueprint, blueprint, *call.inspector.current_content(call.db));
  if (!room) throw Refused(422, fmt::format("the content has no room called '{}'", blueprint));
  if (call.inspector.kinds().is_service(room->kind)) {
    throw Refused(422, fmt::format("'{}' is a service, which has no players", blueprint));
  }
  return std::move(*room);
}

std::int64_t life_ms(const JsonBody& body) {
  return 1000 * (body.has("seconds") ? body.number("seconds", 24 * 60 * 60) : 60);
}

Json post_party_room(const ApiCall& call) {
  const JsonBody body(call, {"blueprint", "party", "seconds", "params"});
  store::Room room = planned_room(call, body);
  room.is_private = true;
  if (body.has("params")) room.params = body.table("params", room::limit::message_bytes).bytes;
  const std::vector<std::string> party = body.texts("party");
  if (party.empty() || std::ssize(party) > room.capacity) {
    throw Refused(422, fmt::format("a party for {} has 1 to {} players", room.name, room.capacity));
  }
  store::Placement placement;
  placement.update(list_nodes(call.db), room.content);
  store::Transaction tx(call.db, {.joins = 1});
  const std::int64_t expires = tx.rows.now + life_ms(body);
  if (const char* refusal = create_room(tx.rows, room, placement)) {
    throw Refused(503, fmt::format("no node can take the room: {}", refusal));
  }
  std::vector<store::Invitation> invitations;
  invitations.reserve(party.size());
  for (const std::string& account : party) invitations.push_back({room.id, account, expires});
  store::RowWriter(invitations).insert(call.db, "ON CONFLICT (room, account) DO NOTHING");
  tx.commit();
  return {{"room", room.id}, {"expires", expires}};
}

Json post_ticket(const ApiCall& call) {
  const JsonBody body(call, {"player", "blueprint", "seconds"});
  const std::string ticket = hex_of(secure_random_bytes(16));
  store::EntryTicket row{hash_of(bytes_of(ticket)), body.text("player"),
                         planned_room(call, body).blueprint};
  store::Transaction tx(call.db, {});
  row.expires = tx.rows.now + life_ms(body);
  tx.rows.tickets[row.hash] = row;
  tx.commit();
  return {{"ticket", ticket}, {"expires", row.expires}};
}

}  // namespace

std::vector<Endpoint> backend_endpoints() {
  return join_endpoints({{{"GET", {"players", "*"}, describe_player},
                          {"DELETE", {"players", "*"}, delete_player},
                          {"GET", {"players", "*", "data"}, get_player_data},
                          {"PUT", {"players", "*", "loadout"}, put_loadout},
                          {"POST", {"rooms"}, post_party_room},
                          {"POST", {"tickets"}, post_ticket}},
                         transfer_endpoints(),
                         mail_endpoints()});
}

}  // namespace troupe::admin
