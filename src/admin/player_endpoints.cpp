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

/// As it was when the player last left a world, with the cooldowns run down to now.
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

/// Null if it is over. One that is for good is stored with an end that is a century away.
Json describe_sanction(std::int64_t until, const std::string& reason, std::int64_t now) {
  if (until <= now) return {};
  const bool is_for_good = until - now > century_minutes * 60'000 / 2;
  return {{"until", is_for_good ? Json() : Json(until)}, {"reason", text_or_null(reason)}};
}

Json summarize(const store::Account& account, const std::vector<store::Node>& nodes,
               std::int64_t now) {
  return {{"name", account.name},
          {"display_name", text_or_null(account.display_name)},
          {"id", account.player == ObjectId::none ? Json() : Json(bits_of(account.player))},
          {"online", account.gateway != 0},
          {"node", name_of_node(nodes, account.gateway)},
          {"room", account.room == 0 ? Json() : Json(account.room)},
          {"banned", account.banned_until > now},
          {"muted", account.muted_until > now},
          {"ban", describe_sanction(account.banned_until, account.ban_reason, now)},
          {"mute", describe_sanction(account.muted_until, account.mute_reason, now)}};
}

store::AccountFilter account_filter_of(const ApiCall& call) {
  using enum store::AccountFilter::State;
  store::AccountFilter filter{.room = call.number("room", 0), .limit = call.page_size() + 1};
  filter.search = call.parameter("search");
  filter.after = call.parameter("after");
  const std::string state = call.choice("state", {"any", "online", "banned", "muted"});
  const bool asks_for_nothing =
      call.parameter("state").empty() && filter.search.empty() && filter.room == 0;
  if (state == "online" || asks_for_nothing) filter.state = online;
  if (state == "banned") filter.state = banned;
  if (state == "muted") filter.state = muted;
  return filter;
}

Json get_players(const ApiCall& call) {
  const auto nodes = list_nodes(call.db);
  const std::int64_t now = call.db.now_ms();
  auto found = search_accounts(call.db, account_filter_of(call), now);
  Json page{{"more", call.cut_to_page(found)}, {"players", Json::array()}};
  for (const store::Account& account : found)
    page["players"].push_back(summarize(account, nodes, now));
  return page;
}

Json post_kick(const ApiCall& call) {
  turn_out(call, reason::kicked);
  return {{"player", call.subject}, {"kicked", true}};
}

/// Without `minutes`, for good.
std::int64_t sanction_ms(const ApiCall& call) {
  const std::int64_t minutes = call.number("minutes", century_minutes);
  if (minutes == 0) throw Refused(400, "minutes must be 1 or more, or left out to mean for good");
  return std::min(minutes, century_minutes) * 60'000;
}

/// Locks the call's account with its rooms.
store::NeededRows traveller(const ApiCall& call) {
  store::NeededRows needs;
  need_account_with_rooms(needs, call.player_name());
  return needs;
}

void wait_until_out_of_room(const ApiCall& call, const store::Account& kicked) {
  wait_until(call.subject + " to leave the room", std::chrono::seconds(15), [&] {
    const store::Account seen = call.account();
    return seen.room == 0 || seen.connection != kicked.connection;
  });
}

Json set_ban(const ApiCall& call, std::int64_t length_ms) {
  store::Transaction tx(call.db, traveller(call));
  store::Account& account = call.account_in(tx.rows);
  account.banned_until = length_ms > 0 ? tx.rows.now + length_ms : 0;
  account.ban_reason = call.parameter("reason");
  if (length_ms > 0) kick(tx.rows, account, reason::banned);
  tx.commit();
  if (length_ms > 0) wait_until_out_of_room(call, account);
  return {{"player", account.name}, {"banned", length_ms > 0}};
}

Json set_mute(const ApiCall& call, std::int64_t length_ms) {
  constexpr auto mute = store::Command::Kind::mute_player;
  store::Transaction tx(call.db, {.accounts = {call.player_name()}});
  store::Account& account = call.account_in(tx.rows);
  account.muted_until = length_ms > 0 ? tx.rows.now + length_ms : 0;
  account.mute_reason = call.parameter("reason");
  if (account.gateway != 0) {
    tx.rows.commands.push_back(
        {.kind = mute, .node = account.gateway, .player = account.player, .number = length_ms});
  }
  tx.commit();
  wait_until("the player's node to hear of it", std::chrono::seconds(10), [&] {
    return account.gateway == 0 || !has_command(call.db, account.gateway, mute, account.player);
  });
  return {{"player", account.name}, {"muted", length_ms > 0}};
}

// Lua makes a map of such a list, which could then be past the limit and fail the player's room.
void refuse_gaps(const nlohmann::json& json) {
  if (!json.is_structured()) return;
  for (const nlohmann::json& item : json) {
    if (item.is_null() && json.is_array())
      throw Refused(400, "a list in a player's data cannot hold null");
    refuse_gaps(item);
  }
}

Json put_player_data(const ApiCall& call) {
  constexpr std::size_t most_text_bytes = 8 << 20;
  const nlohmann::json json = parse_body(call, most_text_bytes);
  const Value data = as_table(json, "a player's data", room::limit::player_data_bytes);
  refuse_gaps(json);
  store::Transaction tx(call.db, {.accounts = {call.player_name()}});
  replace_player_data(tx.rows, call.account_in(tx.rows), data);
  tx.commit();
  wait_until("the player's room to take the data", std::chrono::seconds(10),
             [&] { return !call.account().has_replaced_data(); });
  return {{"player", call.subject}, {"replaced", true}};
}

Json post_announcement(const ApiCall& call) {
  const std::string text = plain_line(call.request.body, max_chat_bytes, "an announcement");
  Bytes message;
  room::append_message(message, 0, [&](auto out) { out.setAnnouncement(text); });
  store::Transaction tx(call.db, {});
  for (const store::Node& node : list_nodes(call.db)) {
    tx.rows.commands.push_back(
        {.kind = store::Command::Kind::tell_players, .node = node.id, .messages = message});
  }
  tx.commit();
  return {{"announced", text}};
}

}  // namespace

Json describe_player(const ApiCall& call) {
  const store::Account account = call.account();
  const room::Profile profile = read_profile(call.db, account);
  const std::int64_t now = call.db.now_ms();
  const auto list_or_null = [](const room::Loadout::Ids& ids) { return ids ? Json(*ids) : Json(); };
  Json balances = {{"exp", 0}, {"gold", 0}};
  for (const Amount& item : profile.balances) balances[item.name] = item.amount;

  Json player = summarize(account, list_nodes(call.db), now);
  player.update({{"level", profile.level(*call.inspector.current_content(call.db))},
                 {"exp", balances["exp"]},
                 {"gold", balances["gold"]},
                 {"balances", balances},
                 {"skills", list_or_null(profile.loadout.skills)},
                 {"operators", list_or_null(profile.loadout.operators)},
                 {"avatar", describe_avatar(account, now)}});
  return player;
}

// A table without entries is stored as a list, but whoever reads it expects an object.
Value get_player_data(const ApiCall& call) {
  Value data = read_player_data(call.db, call.account().name);
  const bool is_empty = data.is_nil() || data == value::from_json(nlohmann::json::array());
  return is_empty ? value::from_json(nlohmann::json::object()) : std::move(data);
}

void turn_out(const ApiCall& call, const char* reason) {
  store::Transaction tx(call.db, traveller(call));
  store::Account& account = call.account_in(tx.rows);
  kick(tx.rows, account, reason);
  tx.commit();
  wait_until_out_of_room(call, account);
}

std::vector<Endpoint> player_endpoints() {
  using Call = const ApiCall&;
  return {
      {"GET", {"players"}, get_players},
      {"GET", {"players", "*"}, describe_player},
      {"GET", {"players", "*", "data"}, get_player_data},
      {"PUT", {"players", "*", "data"}, put_player_data},
      {"POST", {"players", "*", "kick"}, post_kick},
      {"POST", {"players", "*", "ban"}, [](Call call) { return set_ban(call, sanction_ms(call)); }},
      {"POST", {"players", "*", "unban"}, [](Call call) { return set_ban(call, 0); }},
      {"POST",
       {"players", "*", "mute"},
       [](Call call) { return set_mute(call, sanction_ms(call)); }},
      {"POST", {"players", "*", "unmute"}, [](Call call) { return set_mute(call, 0); }},
      {"POST", {"announce"}, post_announcement}};
}

}  // namespace troupe::admin
