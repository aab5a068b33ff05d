#include "script/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "content/limits.hpp"
#include "lua/sandbox.hpp"
#include "room/requests.hpp"
#include "script/program.hpp"
#include "script/room_context.hpp"

namespace troupe::script {
namespace {

// The work that the node later spends on each of these, in the units of a script's work budget.
constexpr std::int64_t work_of_a_request = 500;
constexpr std::int64_t work_of_a_send = 20;
constexpr std::int64_t work_of_an_entry = 30;

[[noreturn]] void wrong_type(lua_State* state, int index, std::string_view what,
                             std::string_view wanted) {
  const char* found = lua_isnone(state, index) ? "nil" : luaL_typename(state, index);
  throw lua::Error(fmt::format("{} must be {}, not {}", what, wanted, found));
}

}  // namespace

RoomContext& room_argument(lua_State* state) {
  if (!Program::is_room(state, 1)) throw lua::Error("call this with a colon, as in room:lock()");
  return Host::of(state).room();
}

void push_text(lua_State* state, std::string_view text) {
  lua_pushlstring(state, text.data(), text.size());
}

std::string text_at(lua_State* state, int index, std::string_view what) {
  if (lua_type(state, index) != LUA_TSTRING) wrong_type(state, index, what, "a string");
  std::size_t size = 0;
  const char* text = lua_tolstring(state, index, &size);
  if (size > room::limit::address_bytes) {
    throw lua::Error(fmt::format("{} is over {} bytes", what, room::limit::address_bytes));
  }
  return {text, size};
}

std::int64_t integer_at(lua_State* state, int index, std::string_view what) {
  if (lua_type(state, index) != LUA_TNUMBER) wrong_type(state, index, what, "a whole number");
  int is_whole = 0;
  const lua_Integer number = lua_tointegerx(state, index, &is_whole);
  if (is_whole == 0) throw lua::Error(fmt::format("{} must be a whole number", what));
  return number;
}

// The first wrong entry decides the error, and a script can catch and read that error. So the keys
// are sorted first, to keep it deterministic.
void for_each_entry(lua_State* state, int index, std::string_view what,
                    const std::function<void(const std::string& key)>& use) {
  if (!lua_istable(state, index)) wrong_type(state, index, what, "a table");
  lua::Sandbox::push_contents(state, lua_absindex(state, index));
  std::vector<std::string> keys;
  std::int64_t count = 0;
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1), ++count) {
    if (lua_type(state, -2) == LUA_TSTRING && lua_rawlen(state, -2) <= room::limit::address_bytes) {
      keys.push_back(text_at(state, -2, what));
    }
  }
  lua::Sandbox::of(state).charge(count * work_of_an_entry);
  if (std::ssize(keys) != count) {
    throw lua::Error(fmt::format("the keys of {} must be names, of at most {} bytes", what,
                                 room::limit::address_bytes));
  }
  std::ranges::sort(keys);
  for (const std::string& key : keys) {
    push_text(state, key);
    lua_rawget(state, -2);
    use(key);
    lua_pop(state, 1);
  }
  lua_pop(state, 1);
}

grid::Cell cell_at(lua_State* state, int index) {
  const auto coordinate = [&](int at) {
    constexpr int outside = content::limits::coordinate + 1;
    const double number = std::floor(luaL_checknumber(state, at));
    return std::abs(number) < outside ? static_cast<int>(number) : outside;
  };
  const int x = coordinate(index);
  return {x, coordinate(index + 1)};
}

Amounts amounts_at(lua_State* state, int index, std::string_view what) {
  Amounts amounts;
  for_each_entry(state, index, what, [&](const std::string& name) {
    room::check_name("an item's name", name);
    const std::int64_t amount = integer_at(state, -1, fmt::format("the amount of {}", name));
    if (amount != 0) amounts.push_back({name, amount});
  });
  return amounts;
}

Amounts rewards_at(lua_State* state, int index, std::string_view what) {
  Amounts rewards = amounts_at(state, index, what);
  for (const Amount& reward : rewards) {
    if (reward.amount > 0) continue;
    throw lua::Error(
        fmt::format("a reward cannot be negative; take {} with room:transfer", reward.name));
  }
  return rewards;
}

Value value_at(lua_State* state, int index, std::string_view what, std::size_t max_bytes,
               lua::Recipient recipient) {
  if (lua_isnoneornil(state, index)) return {};
  constexpr std::int64_t work_of_a_byte = 3;
  lua::Sandbox& sandbox = lua::Sandbox::of(state);
  try {
    Value value = lua::to_value(state, lua_absindex(state, index), what, max_bytes, recipient);
    sandbox.charge(std::ssize(value.bytes) * work_of_a_byte);
    return value;
  } catch (const BadValue&) {
    sandbox.charge(static_cast<std::int64_t>(max_bytes) * work_of_a_byte);
    throw;
  }
}

room::Message message_at(lua_State* state, int index, lua::Recipient recipient) {
  room::Message message;
  message.name = text_at(state, index, "a message's name");
  message.value = value_at(state, index + 1, "message", room::limit::message_bytes, recipient);
  room::check(message);
  return message;
}

void push_address(lua_State* state, const std::string& address) {
  room::RoomId id = 0;
  const char* const end = address.data() + address.size();
  const auto [last, error] = std::from_chars(address.data(), end, id);
  if (address.empty()) {
    lua_pushnil(state);
  } else if (error == std::errc() && last == end) {
    lua_pushinteger(state, id);
  } else {
    push_text(state, address);
  }
}

void add_request(lua_State* state, room::Request request) {
  room::check(request);
  lua::Sandbox::of(state).charge(work_of_a_request);
  Host::of(state).effects().requests.push_back(std::move(request));
}

void send_message(lua_State* state, ObjectId player, room::Message message) {
  RoomContext& room = Host::of(state).room();
  constexpr std::int64_t bytes_per_unit_of_work = 8;
  const std::int64_t receivers = player == ObjectId::none ? std::ssize(room.players) : 1;
  lua::Sandbox::of(state).charge(
      (receivers + 1) *
      (work_of_a_send + std::ssize(message.value.bytes) / bytes_per_unit_of_work));
  room.effects->sends.push_back({player, std::move(message)});
}

}  // namespace troupe::script
