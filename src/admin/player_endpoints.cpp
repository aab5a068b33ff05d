#include <fmt/format.h>

#include "admin/json_body.hpp"
#include "core/text.hpp"
#include "schema/avatar.capnp.h"
#include "store/profiles.hpp"
#include "store/seats.hpp"
#include "store/sql/account_search.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/commands.hpp"
#include "store/sql/nodes.hpp"
#include "troupe/reason.hpp"

namespace troupe::admin {
namespace {

constexpr std::int64_t century_minutes = 100LL * 365 * 24 * 60;

/// The avatar as it was when the player last left a world, with the time that its cooldowns have
/// left now.
Json describe_avatar(const store::Account& account, std::int64_t now) {
  if (account.avatar.empty()) return {};
  room::PackedReader message(account.avatar);
  const auto avatar = message.root<wire::Avatar>();
  Json cooldowns = Json::array();
  for (const auto cooldown : avatar.getCooldowns()) {
    const auto remaining = cooldown.getRemainingMs() - (now - account.avatar_saved_at);
    if (remaining > 0) cooldowns.push_back({{"skill", cooldown.getSkill()}, {"ms", remaining}});
  }
  return {{"room", room::as_string(avatar.getRoom())},
          {"cell", {avatar.getX(), avatar.getY()}},
          {"hp", avatar.getHp()},
          {"cooldowns", cooldowns}};
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

/// Describes a ban or a mute, or returns null if it is over. A permanent one is stored with an end
/// that is a century away.
Json describe_sanction(std::int64_t until, const std::string& reason, std::int64_t now) {
  if (until <= now) return {};
  const bool is_permanent = until - now > century_minutes * 60'000 / 2;
  return {{"until", is_permanent ? Json() : Json(until)}, {"reason", text_or_null(reason)}};
}

Json summarize(const store::Account& account, const std::vector<store::Node>& nodes,
               std::int64_t now) {
  return {{"name", account.name},
          {"display_name", text_or_null(account.display_name)},
          {"id", account.player == ObjectId::none ? Json() : Json(bits_of(account.player))},
          {"online", account.gateway != 0},
          {"node", node_name_or_null(nodes, account.gateway)},
          {"room", account.room == 0 ? Json() : Json(account.room)},
          {"banned", account.banned_until > now},
          {"muted", account.muted_until > now},
          {"ban", describe_sanction(account.banned_until, account.ban_reason, now)},
          {"mute", describe_sanction(account.muted_until, account.mute_reason, now)}};
}

store::AccountFilter account_filter_of(const ApiRequest& request) {
  using enum store::AccountFilter::State;
  store::AccountFilter filter{.room = request.number("room", 0), .limit = request.page_size() + 1};
  filter.search = request.parameter("search");
  filter.after = request.parameter("after");
  const std::string state = request.choice("state", {"any", "online", "banned", "muted"});
  const bool has_no_filter =
      request.parameter("state").empty() && filter.search.empty() && filter.room == 0;
  if (state == "online" || has_no_filter) filter.state = online;
  if (state == "banned") filter.state = banned;
  if (state == "muted") filter.state = muted;
  return filter;
}

Json get_players(const ApiRequest& request) {
  const auto nodes = list_nodes(request.db);
  const std::int64_t now = request.db.now_ms();
  auto found = search_accounts(request.db, account_filter_of(request), now);
  Json page{{"more", request.trim_to_page(found)}, {"players", Json::array()}};
  for (const store::Account& account : found)
    page["players"].push_back(summarize(account, nodes, now));
  return page;
}

Json post_kick(const ApiRequest& request) {
  kick_and_wait(request, reason::kicked);
  return {{"player", request.resource}, {"kicked", true}};
}

/// The length of a ban or a mute. Without the parameter `minutes`, it is permanent.
std::int64_t sanction_ms(const ApiRequest& request) {
  const std::int64_t minutes = request.number("minutes", century_minutes);
  if (minutes == 0) throw ApiError(400, "minutes must be 1 or more, or left out to mean for good");
  return std::min(minutes, century_minutes) * 60'000;
}

/// The rows to lock: the request's account and its rooms.
store::NeededRows account_with_rooms(const ApiRequest& request) {
  store::NeededRows needs;
  need_account_with_rooms(needs, request.player_name());
  return needs;
}

void wait_until_out_of_room(const ApiRequest& request, const store::Account& kicked) {
  wait_until(request.resource + " to leave the room", std::chrono::seconds(15), [&] {
    const store::Account seen = request.account();
    return seen.room == 0 || seen.connection != kicked.connection;
  });
}

Json set_ban(const ApiRequest& request, std::int64_t length_ms) {
  store::Transaction tx(request.db, account_with_rooms(request));
  store::Account& account = request.account_in(tx.rows);
  account.banned_until = length_ms > 0 ? tx.rows.now + length_ms : 0;
  account.ban_reason = request.parameter("reason");
  if (length_ms > 0) kick(tx.rows, account, reason::banned);
  tx.commit();
  if (length_ms > 0) wait_until_out_of_room(request, account);
  return {{"player", account.name}, {"banned", length_ms > 0}};
}

Json set_mute(const ApiRequest& request, std::int64_t length_ms) {
  constexpr auto mute = store::Command::Kind::mute_player;
  store::Transaction tx(request.db, {.accounts = {request.player_name()}});
  store::Account& account = request.account_in(tx.rows);
  account.muted_until = length_ms > 0 ? tx.rows.now + length_ms : 0;
  account.mute_reason = request.parameter("reason");
  if (account.gateway != 0) {
    tx.rows.commands.push_back(
        {.kind = mute, .node = account.gateway, .player = account.player, .number = length_ms});
  }
  tx.commit();
  wait_until("the player's node to hear of it", std::chrono::seconds(10), [&] {
    return account.gateway == 0 || !has_command(request.db, account.gateway, mute, account.player);
  });
  return {{"player", account.name}, {"muted", length_ms > 0}};
}

// Lua turns a list with a null in it into a map. That is larger, so it could pass the size limit
// and fail the player's room.
void refuse_nulls_in_lists(const nlohmann::json& json) {
  if (!json.is_structured()) return;
  for (const nlohmann::json& item : json) {
    if (item.is_null() && json.is_array())
      throw ApiError(400, "a list in a player's data cannot hold null");
    refuse_nulls_in_lists(item);
  }
}

Json put_player_data(const ApiRequest& request) {
  constexpr std::size_t max_json_bytes = 8 << 20;
  const nlohmann::json json = parse_body(request, max_json_bytes);
  const Value data = as_table(json, "a player's data", room::limit::player_data_bytes);
  refuse_nulls_in_lists(json);
  store::Transaction tx(request.db, {.accounts = {request.player_name()}});
  replace_player_data(tx.rows, request.account_in(tx.rows), data);
  tx.commit();
  wait_until("the player's room to take the data", std::chrono::seconds(10),
             [&] { return !request.account().has_replaced_data(); });
  return {{"player", request.resource}, {"replaced", true}};
}

Json post_announcement(const ApiRequest& request) {
  const std::string text = require_plain_line(request.http.body, max_chat_bytes, "an announcement");
  Bytes message;
  room::append_message(message, 0, [&](auto out) { out.setAnnouncement(text); });
  store::Transaction tx(request.db, {});
  for (const store::Node& node : list_nodes(request.db)) {
    tx.rows.commands.push_back(
        {.kind = store::Command::Kind::tell_players, .node = node.id, .messages = message});
  }
  tx.commit();
  return {{"announced", text}};
}

}  // namespace

Json describe_player(const ApiRequest& request) {
  const store::Account account = request.account();
  const room::Profile profile = read_profile(request.db, account);
  const std::int64_t now = request.db.now_ms();
  room::OptionalStruct<wire::Loadout> stored_loadout(profile.loadout);
  const auto loadout = stored_loadout.get();
  const auto list_or_null = [](bool is_present, auto list) {
    const auto ids = room::optional_list(is_present, list);
    return ids ? Json(*ids) : Json();
  };
  Json balances = {{"exp", 0}, {"gold", 0}};
  for (const Amount& item : profile.balances) balances[item.name] = item.amount;

  Json player = summarize(account, list_nodes(request.db), now);
  player.update({{"level", profile.level(*request.inspector.current_content(request.db))},
                 {"exp", balances["exp"]},
                 {"gold", balances["gold"]},
                 {"balances", balances},
                 {"skills", list_or_null(loadout.hasSkills(), loadout.getSkills())},
                 {"operators", list_or_null(loadout.hasOperators(), loadout.getOperators())},
                 {"avatar", describe_avatar(account, now)}});
  return player;
}

// An empty table is stored as a list, but a reader of a player's data expects an object.
Value get_player_data(const ApiRequest& request) {
  Value data = read_player_data(request.db, request.account().name);
  const bool is_empty = data.is_nil() || data == value::from_json(nlohmann::json::array());
  return is_empty ? value::from_json(nlohmann::json::object()) : std::move(data);
}

void kick_and_wait(const ApiRequest& request, const char* reason) {
  store::Transaction tx(request.db, account_with_rooms(request));
  store::Account& account = request.account_in(tx.rows);
  kick(tx.rows, account, reason);
  tx.commit();
  wait_until_out_of_room(request, account);
}

std::vector<Endpoint> player_endpoints() {
  using Request = const ApiRequest&;
  return {
      {"GET", {"players"}, get_players},
      {"GET", {"players", "*"}, describe_player},
      {"GET", {"players", "*", "data"}, get_player_data},
      {"PUT", {"players", "*", "data"}, put_player_data},
      {"POST", {"players", "*", "kick"}, post_kick},
      {"POST",
       {"players", "*", "ban"},
       [](Request request) { return set_ban(request, sanction_ms(request)); }},
      {"POST", {"players", "*", "unban"}, [](Request request) { return set_ban(request, 0); }},
      {"POST",
       {"players", "*", "mute"},
       [](Request request) { return set_mute(request, sanction_ms(request)); }},
      {"POST", {"players", "*", "unmute"}, [](Request request) { return set_mute(request, 0); }},
      {"POST", {"announce"}, post_announcement}};
}

}  // namespace troupe::admin
