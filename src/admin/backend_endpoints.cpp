#include <charconv>

#include "admin/json_body.hpp"
#include "core/reason.hpp"
#include "store/admissions.hpp"
#include "store/destination.hpp"
#include "store/ledger.hpp"
#include "store/orders.hpp"
#include "store/rooms.hpp"

namespace troupe::admin {
namespace {

constexpr std::int64_t largest_amount = 1'000'000'000'000;
constexpr std::size_t longest_key = 200;

Amount parse_amount(const std::string& text) {
  const std::size_t colon = std::min(text.rfind(':'), text.size());
  Amount item{text.substr(0, colon)};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(std::min(text.data() + colon + 1, end), end, item.amount);
  if (item.name.empty() || parsed.ptr != end || item.amount == 0 || item.amount > largest_amount ||
      item.amount < -largest_amount) {
    throw Refused(
        400, fmt::format("'{}' is not like gold:500 or gold:-500, up to {}", text, largest_amount));
  }
  return item;
}

/// An account that the backend creates is closed to guests.
store::Account backend_account(const ApiCall& call) {
  const std::string name = plain_line(call.subject, max_name_bytes, "a player's name");
  return find_account(call.db, name).value_or(store::Account{.name = name});
}

/// Tells the player and its room of a change to the profile.
void pass_on_change(const ApiCall& call, store::Transaction& tx, const store::Account& account,
                    const Amounts& items, const content::Bundle& content) {
  using Kind = store::Order::Kind;
  if (account.gateway != 0) {
    Bytes message;
    room::append_reward(message, items, read_profile(call.db, account), content);
    give_order(tx, {.kind = Kind::tell_players,
                    .node = account.gateway,
                    .player = account.player,
                    .messages = message});
  }
  if (account.room != 0) {
    give_order(tx, {.kind = Kind::refresh_player, .room = account.room, .player = account.player});
  }
}

Json post_transfer(const ApiCall& call) {
  const JsonBody body(call, {"key", "items"});
  const std::string key = body.text("key", longest_key);
  Amounts items;
  for (const std::string& text : body.texts("items", max_name_bytes * 2))
    items.push_back(parse_amount(text));
  if (items.empty()) throw Refused(400, "'items' is empty");

  const auto content = call.inspector.current_content(call.db);
  store::Transaction tx(call.db);
  const store::Account account = backend_account(call);
  const store::Transfer result = transfer(tx, account, key, items);
  if (result == store::Transfer::key_reused)
    throw Refused(422, "that key was used for another transfer");
  if (result == store::Transfer::insufficient) throw Refused(409, "a balance would go below zero");
  if (result == store::Transfer::too_large) throw Refused(409, "a balance would pass 2^53 - 1");
  if (result == store::Transfer::done) {
    save_account(tx, account);
    pass_on_change(call, tx, account, items, *content);
  }
  Json answer{{"repeated", result == store::Transfer::repeated}, {"balances", Json::object()}};
  for (const Amount& item : read_profile(call.db, account).balances)
    answer["balances"][item.name] = item.amount;
  call.db.commit();
  return answer;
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
  store::Transaction tx(call.db);
  store::Account account = backend_account(call);
  account.loadout = store::encode_loadout(loadout);
  save_account(tx, account);
  pass_on_change(call, tx, account, {}, *content);
  call.db.commit();
  return describe_player(call);
}

Json delete_player(const ApiCall& call) {
  turn_out(call, reason::kicked);
  store::Transaction tx(call.db);
  const store::Account account = call.account();
  if (account.room != 0 || account.gateway != 0)
    throw Refused(409, "the player has logged in again");
  erase_account(tx, account.name);
  call.db.commit();
  return {{"player", account.name}, {"deleted", true}};
}

Json get_ledger(const ApiCall& call) {
  std::int64_t cursor = call.number("after", 0);
  Json entries = Json::array();
  for (const auto& entry :
       read_ledger(call.db, cursor, call.page_size(), call.parameter("player"))) {
    cursor = entry.entry;
    entries.push_back({{"entry", entry.entry},
                       {"player", entry.account.empty() ? Json() : Json(entry.account)},
                       {"item", entry.item.name},
                       {"amount", entry.item.amount},
                       {"at", entry.paid_at},
                       {"room", entry.room == 0 ? Json() : Json(entry.room)},
                       {"key", entry.room == 0 ? Json(entry.reference) : Json()}});
  }
  return {{"entries", std::move(entries)}, {"cursor", cursor}};
}

store::Room planned_room(const ApiCall& call, const JsonBody& body) {
  const std::string blueprint = body.text("blueprint");
  auto room = store::plan_room(blueprint, blueprint, *call.inspector.current_content(call.db));
  if (!room) throw Refused(422, fmt::format("the content has no room called '{}'", blueprint));
  return std::move(*room);
}

std::int64_t life_ms(const JsonBody& body) {
  return 1000 * (body.has("seconds") ? body.number("seconds", 24 * 60 * 60) : 60);
}

Json post_party_room(const ApiCall& call) {
  const JsonBody body(call, {"blueprint", "party", "seconds"});
  store::Room room = planned_room(call, body);
  room.is_private = true;
  const std::vector<std::string> party = body.texts("party");
  if (party.empty() || std::ssize(party) > room.capacity) {
    throw Refused(422, fmt::format("a party for {} has 1 to {} players", room.name, room.capacity));
  }
  store::Transaction tx(call.db);
  const std::int64_t expires = tx.now + life_ms(body);
  if (const char* refusal = create_room(tx, room)) {
    throw Refused(503, fmt::format("no node can take the room: {}", refusal));
  }
  invite(tx, room.id, party, expires);
  call.db.commit();
  return {{"room", room.id}, {"expires", expires}};
}

Json post_ticket(const ApiCall& call) {
  const JsonBody body(call, {"player", "blueprint", "seconds"});
  const std::string ticket = hex_of(secret_bytes(16));
  const store::EntryTicket row{hash_of(bytes_of(ticket)), body.text("player"),
                               planned_room(call, body).blueprint};
  store::Transaction tx(call.db);
  const std::int64_t expires = tx.now + life_ms(body);
  issue_ticket(tx, row, expires);
  call.db.commit();
  return {{"ticket", ticket}, {"expires", expires}};
}

}  // namespace

std::vector<Endpoint> backend_endpoints() {
  return {{"GET", {"players", "*"}, describe_player},
          {"DELETE", {"players", "*"}, delete_player},
          {"POST", {"players", "*", "transfers"}, post_transfer},
          {"PUT", {"players", "*", "loadout"}, put_loadout},
          {"GET", {"ledger"}, get_ledger},
          {"POST", {"rooms"}, post_party_room},
          {"POST", {"tickets"}, post_ticket}};
}

}  // namespace troupe::admin
