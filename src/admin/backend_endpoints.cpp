#include "admin/json_body.hpp"
#include "core/crypto.hpp"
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
store::Account& backend_account(const ApiRequest& request, store::Rows& rows) {
  const std::string name = request.player_name();
  return rows.accounts.try_emplace(name, store::Account{name}).first->second;
}

template <class Table>
std::vector<std::uint32_t> ids_in(const Table& table, const JsonBody& body, const char* key) {
  auto ids = body.ids(key);
  for (const std::uint32_t id : ids) {
    if (!table.contains(id))
      throw ApiError(422, fmt::format("the content's {} have no id {}", key, id));
  }
  return ids;
}

Json put_loadout(const ApiRequest& request) {
  const JsonBody body(request, {"skills", "operators"});
  const auto content = request.inspector.current_content(request.db);
  room::StackBuilder<32> builder;
  auto loadout = builder.init<wire::Loadout>();
  if (body.has("skills")) {
    const auto ids = ids_in(content->skills, body, "skills");
    loadout.setSkills(kj::arrayPtr(ids.data(), ids.size()));
  }
  if (body.has("operators")) {
    const auto ids = ids_in(content->operators, body, "operators");
    loadout.setOperators(kj::arrayPtr(ids.data(), ids.size()));
  }
  store::Transaction tx(request.db, {.accounts = {request.player_name()}});
  store::Account& account = backend_account(request, tx.rows);
  account.loadout = room::pack(builder.message());
  notify_profile_change(tx.rows, account, {}, *content);
  tx.commit();
  return describe_player(request);
}

Json delete_player(const ApiRequest& request) {
  kick_and_wait(request, reason::kicked);
  CurrentPolicy current(request);
  const store::RoomPolicy policy = current.policy();
  store::NeededRows needs{.accounts = {request.player_name()}};
  if (policy.content.blueprints.contains(store::accounts_service))
    store::need_address(needs, store::accounts_service);
  store::Transaction tx(request.db, needs);
  const store::Account& account = request.account_in(tx.rows);
  if (account.room != 0 || account.gateway != 0)
    throw ApiError(409, "the player has logged in again");
  erase_account(request.db, account.name);
  mail_account_deletion(tx.rows, account.name, policy);
  tx.commit();
  return {{"player", account.name}, {"deleted", true}};
}

store::Room planned_room(const ApiRequest& request, const JsonBody& body) {
  const std::string blueprint = body.text("blueprint");
  auto room =
      store::plan_room(blueprint, blueprint, *request.inspector.current_content(request.db));
  if (!room) throw ApiError(422, fmt::format("the content has no room called '{}'", blueprint));
  if (request.inspector.kinds().is_service(room->kind)) {
    throw ApiError(422, fmt::format("'{}' is a service, which has no players", blueprint));
  }
  return std::move(*room);
}

std::int64_t lifetime_ms(const JsonBody& body) {
  return 1000 * (body.has("seconds") ? body.number("seconds", 24 * 60 * 60) : 60);
}

Json post_party_room(const ApiRequest& request) {
  const JsonBody body(request, {"blueprint", "party", "seconds", "params"});
  store::Room room = planned_room(request, body);
  room.is_private = true;
  if (body.has("params")) room.params = body.table("params", room::limit::message_bytes).bytes;
  const std::vector<std::string> party = body.texts("party");
  if (party.empty() || std::ssize(party) > room.capacity) {
    throw ApiError(422,
                   fmt::format("a party for {} has 1 to {} players", room.name, room.capacity));
  }
  store::Placement placement;
  placement.update(list_nodes(request.db), room.content);
  store::Transaction tx(request.db, {.joins = 1});
  const std::int64_t expires = tx.rows.now + lifetime_ms(body);
  if (const char* refusal = create_room(tx.rows, room, placement)) {
    throw ApiError(503, fmt::format("no node can take the room: {}", refusal));
  }
  std::vector<store::Invitation> invitations;
  invitations.reserve(party.size());
  for (const std::string& account : party) invitations.push_back({room.id, account, expires});
  store::RowWriter(invitations).insert(request.db, "ON CONFLICT (room, account) DO NOTHING");
  tx.commit();
  return {{"room", room.id}, {"expires", expires}};
}

Json post_ticket(const ApiRequest& request) {
  const JsonBody body(request, {"player", "blueprint", "seconds"});
  const std::string ticket = hex_of(secure_random_bytes(16));
  store::EntryTicket row{hash_of(bytes_of(ticket)), body.text("player"),
                         planned_room(request, body).blueprint};
  store::Transaction tx(request.db, {});
  row.expires = tx.rows.now + lifetime_ms(body);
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
