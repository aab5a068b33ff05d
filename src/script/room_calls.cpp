#include <fmt/format.h>

#include <utility>

#include <cmath>

#include "core/text.hpp"
#include "lua/sandbox.hpp"
#include "room/requests.hpp"
#include "script/arguments.hpp"
#include "script/calls.hpp"
#include "script/player_data.hpp"
#include "script/program.hpp"
#include "script/room_context.hpp"

namespace troupe::script {
namespace {

Value context_at(lua_State* state, int index) {
  return value_at(state, index, "context", room::limit::context_bytes, lua::Recipient::script);
}

[[noreturn]] void unknown_field(std::string_view call, std::string_view key,
                                std::string_view known) {
  throw lua::Error(fmt::format("room:{} has no field '{}'; it takes {}", call, key, known));
}

int find_player(lua_State* state) {
  room_argument(state);
  Program::of(state).push_player_named(2);
  return 1;
}

int broadcast(lua_State* state) {
  room_argument(state);
  send_message(state, ObjectId::none, message_at(state, 2, lua::Recipient::client));
  return 0;
}

int after(lua_State* state) {
  constexpr double max_delay_ms = 10 * 366 * 24 * 3600e3;
  constexpr std::int64_t work_of_a_timer = 100;
  RoomContext& room = room_argument(state);
  const double ms = luaL_checknumber(state, 2);
  if (std::isnan(ms) || ms > max_delay_ms) throw lua::Error("a timer must be due within ten years");

  Timer timer{.name = text_at(state, 3, "a timer's name"),
              .is_from_open = room.sets_timers_from_open};
  room::check_name("a timer's name", timer.name);
  if (!Program::of(state).has({"timer", timer.name})) {
    throw lua::Error(fmt::format("the script has no function timer.{}", timer.name));
  }
  timer.args = value_at(state, 4, "args", room::limit::context_bytes, lua::Recipient::script);
  const auto due_ms = room.time_ms() + static_cast<std::int64_t>(std::ceil(std::max(ms, 0.0)));
  timer.due = std::max(room.tick, room.origin.tick_length().tick_at(due_ms)) + 1;
  lua::Sandbox::of(state).charge(work_of_a_timer);
  lua_pushinteger(state, room.timers.add(std::move(timer)));
  return 1;
}

int cancel(lua_State* state) {
  RoomContext& room = room_argument(state);
  if (!lua_isnoneornil(state, 2)) room.timers.cancel(integer_at(state, 2, "a timer"));
  return 0;
}

template <bool IsLocked>
int set_locked(lua_State* state) {
  const RoomContext& room = room_argument(state);
  if (!room.is_finished) room.effects->locked = IsLocked;
  return 0;
}

int finish(lua_State* state) {
  RoomContext& room = room_argument(state);
  if (room.is_service()) throw lua::Error("a service cannot finish");
  room::Effects::Settlement settlement{.seconds =
                                           static_cast<std::uint32_t>(room.time_ms() / 1000)};
  const auto read_field = [&](const std::string& key) {
    if (key == "result") {
      settlement.result = text_at(state, -1, "result");
    } else if (key == "score") {
      settlement.score = integer_at(state, -1, "score");
    } else if (key == "rewards") {
      settlement.rewards = rewards_at(state, -1, "rewards");
    } else {
      unknown_field("finish", key, "result, score and rewards");
    }
  };
  if (!lua_isnoneornil(state, 2)) for_each_entry(state, 2, "the settlement", read_field);
  if (!settlement.result.empty() && !is_plain_line(settlement.result, room::limit::address_bytes)) {
    throw lua::Error("result must be plain text");
  }
  room::check(room::Reward{{}, settlement.rewards});
  if (std::exchange(room.is_finished, true)) return 0;
  room.effects->settlement = std::move(settlement);
  room.effects->locked = true;
  return 0;
}

int transfer(lua_State* state) {
  RoomContext& room = room_argument(state);
  room::Transfer request;
  for_each_entry(state, 2, "a transfer", [&](const std::string& account) {
    Amounts items = amounts_at(state, -1, fmt::format("the change of {}", account));
    request.changes.push_back({account, std::move(items)});
    const ObjectId player = Program::of(state).player_named(account);
    if (player != ObjectId::none) note_data_access(Program::of(state), room, player);
  });
  request.context = context_at(state, 3);
  add_request(state, std::move(request));
  return 0;
}

int mail(lua_State* state) {
  room_argument(state);
  room::Mail request;
  request.address = lua_type(state, 2) == LUA_TNUMBER
                        ? std::to_string(integer_at(state, 2, "a room's id"))
                        : text_at(state, 2, "an address");
  request.message = message_at(state, 3, lua::Recipient::script);
  add_request(state, std::move(request));
  return 0;
}

int tell(lua_State* state) {
  room_argument(state);
  room::Tell request;
  request.account = text_at(state, 2, "an account's name");
  // An empty name would send the message to everyone.
  if (request.account.empty()) throw lua::Error("an account's name cannot be empty");
  request.message = message_at(state, 3, lua::Recipient::client);
  add_request(state, std::move(request));
  return 0;
}

int announce(lua_State* state) {
  room_argument(state);
  room::Tell request;
  request.message = message_at(state, 2, lua::Recipient::client);
  add_request(state, std::move(request));
  return 0;
}

std::vector<std::string> party_at_top(lua_State* state) {
  if (!lua_istable(state, -1)) throw lua::Error("party must be a list of players' names");
  std::vector<std::string> party;
  lua::Sandbox::push_contents(state, lua_gettop(state));
  // One more than the limit is enough for room::check() to refuse it.
  while (lua_rawgeti(state, -1, std::ssize(party) + 1) != LUA_TNIL &&
         party.size() <= room::limit::party) {
    party.push_back(text_at(state, -1, "each name in party"));
    lua_pop(state, 1);
  }
  lua_pop(state, 2);
  return party;
}

int open_room(lua_State* state) {
  const RoomContext& room = room_argument(state);
  room::OpenRoom request;
  for_each_entry(state, 2, "the request", [&](const std::string& key) {
    if (key == "blueprint") {
      request.blueprint = text_at(state, -1, "blueprint");
    } else if (key == "params") {
      if (!lua_istable(state, -1)) throw lua::Error("params must be a table");
      request.params =
          value_at(state, -1, "params", room::limit::message_bytes, lua::Recipient::script);
    } else if (key == "party") {
      request.party = party_at_top(state);
    } else {
      unknown_field("open", key, "blueprint, params and party");
    }
  });
  if (!room.origin.content->blueprints.contains(request.blueprint)) {
    throw lua::Error(fmt::format("'{}' is not a name in rooms.csv", request.blueprint));
  }
  request.context = context_at(state, 3);
  add_request(state, std::move(request));
  return 0;
}

}  // namespace

void add_methods(lua_State* state, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua::push_function(state, function.func);
    lua_setfield(state, -2, function.name);
  }
}

void add_room_methods(lua_State* state) {
  add_methods(state, {{"player", find_player},
                      {"broadcast", broadcast},
                      {"after", after},
                      {"cancel", cancel},
                      {"lock", set_locked<true>},
                      {"unlock", set_locked<false>},
                      {"finish", finish},
                      {"transfer", transfer},
                      {"mail", mail},
                      {"tell", tell},
                      {"announce", announce},
                      {"open", open_room}});
}

}  // namespace troupe::script
