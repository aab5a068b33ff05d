#include "script/tables.hpp"

#include <fmt/format.h>

#include <boost/range/adaptor/reversed.hpp>
#include <cmath>
#include <utility>

#include "lua/bad_keys.hpp"
#include "lua/image.hpp"
#include "lua/walk.hpp"
#include "room/checked.hpp"
#include "script/arguments.hpp"
#include "script/player_data.hpp"

namespace troupe::script {
namespace {

/// Runs `check` on the table on top of the stack, and pops it. A script may have used a client's
/// value as a key, and that must not end the room. So if keys are all that is wrong, their entries
/// are removed. In a service and in `reload` the error is thrown, because those can be undone.
template <class Check>
std::size_t check_top(lua_State* state, const RoomContext& room, lua::Recipient recipient,
                      const Check& check) {
  const int table = lua_gettop(state);
  std::size_t size = 0;
  try {
    size = check(table);
  } catch (const BadValue& error) {
    if (room.is_service() || room.reload_effects || room.effects == nullptr ||
        !lua::remove_bad_keys(state, table, recipient)) {
      throw;
    }
    size = check(table);
    room.log(fmt::format("{}; each entry with such a key is removed", error.what()), true);
  }
  lua_pop(state, 1);
  return size;
}

/// Updates the tracker from the table on top of the stack, and pops it. `owner` is null for
/// `room.state`.
std::size_t track(lua_State* state, RoomContext& room, std::optional<lua::ChangeTracker>& tracker,
                  const Player* owner) {
  using Audience = lua::ChangeTracker::Audience;
  if (!tracker) tracker.emplace(owner == nullptr ? Audience::everyone : Audience::one_player);
  const lua::LazyPath name = [owner] {
    return owner == nullptr ? "room.state" : slot_name(*owner, "view");
  };
  return check_top(state, room, lua::Recipient::client, [&](int table) {
    return tracker->update(state, table, room.short_names, name,
                           owner == nullptr ? limit::state_bytes : limit::view_bytes);
  });
}

std::size_t track_visible_tables(Program& program, RoomContext& room) {
  program.push_room_table("state");
  std::size_t size = track(program.state(), room, room.state_tracker, nullptr);
  for (auto& [id, player] : room.players) {
    program.push_slot(id, Program::view);
    size += track(program.state(), room, player.view_tracker, &player);
  }
  return size;
}

/// lua::check_saveable() explains `checked`.
std::size_t check_hidden_table(Program& program, const RoomContext& room, const char* name,
                               int checked = 0) {
  lua_State* const state = program.state();
  program.push_room_table(name);
  return check_top(state, room, lua::Recipient::script, [&](int table) {
    return lua::check_saveable(
        state, table, [name] { return fmt::format("room.{}", name); }, limit::hidden_bytes,
        checked);
  });
}

void replace_top_if_unreadable(lua_State* state, std::string_view name) {
  const int top = lua_gettop(state);
  try {
    lua::to_value(state, top, name, limit::image_bytes, lua::Recipient::script);
  } catch (const BadValue& error) {
    lua_settop(state, top - 1);
    push_text(state, error.what());
  }
}

lua_Integer count_entries(lua_State* state, int table) {
  lua_Integer count = 0;
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) ++count;
  return count;
}

/// Returns whether the two values are equal. Where a table within `fresh` equals its counterpart in
/// `old`, the old one takes its place, so that a table with several references stays one table.
bool keep_equal_tables(lua_State* state, int old, int replacement) {
  if (!lua_istable(state, old) || !lua_istable(state, replacement)) {
    const auto is_nan = [state](int index) {
      return lua_type(state, index) == LUA_TNUMBER && std::isnan(lua_tonumber(state, index));
    };
    return lua_isinteger(state, old) == lua_isinteger(state, replacement) &&
           (lua_rawequal(state, old, replacement) != 0 || (is_nan(old) && is_nan(replacement)));
  }
  if (lua_checkstack(state, LUA_MINSTACK) == 0) throw lua::Fault("the state is too deep");
  bool is_equal = count_entries(state, old) == count_entries(state, replacement);
  for (lua_pushnil(state); lua_next(state, replacement) != 0; lua_pop(state, 2)) {
    const int key = lua_gettop(state) - 1;
    lua_pushvalue(state, key);
    lua_rawget(state, old);
    if (keep_equal_tables(state, key + 2, key + 1)) {
      lua_pushvalue(state, key);
      lua_pushvalue(state, key + 2);
      lua_rawset(state, replacement);
    } else {
      is_equal = false;
    }
  }
  return is_equal;
}

/// Pops the replacement for one of the room's tables. If it equals what inspect_tables() gives, the
/// table stays as it is.
void replace_table(Program& program, const char* name) {
  lua_State* const state = program.state();
  const int replacement = lua_gettop(state);
  program.push_room_table(name);
  if (!lua_istable(state, replacement))
    replace_top_if_unreadable(state, fmt::format("room.{}", name));
  const bool is_equal = keep_equal_tables(state, replacement + 1, replacement);
  lua_pop(state, 1);
  if (is_equal) return lua_pop(state, 1);
  if (!lua_istable(state, replacement)) throw BadValue(fmt::format("'{}' must be a table", name));
  program.pop_into_room_table(name);
}

}  // namespace

std::string slot_name(const Player& player, std::string_view slot) {
  return fmt::format("room:player(\"{}\").{}", player.name, slot);
}

void push_table(lua_State* state, const Value& value) {
  lua::push_value(state, value.bytes);
  if (lua_istable(state, -1)) return;
  lua_pop(state, 1);
  lua_newtable(state);
}

void create_tables(Program& program, const Value& params) {
  for (const char* name : Program::room_tables) {
    push_table(program.state(), std::string_view(name) == "params" ? params : Value());
    program.pop_into_room_table(name);
  }
}

Bytes save_tables(Program& program, const RoomContext& room) {
  lua_State* const state = program.state();
  const int top = lua_gettop(state);
  if (lua_checkstack(state, static_cast<int>(2 * room.players.size()) + LUA_MINSTACK) == 0) {
    throw lua::Fault("the room has too many players to be saved");
  }
  std::vector<lua::ImageRoot> roots;
  for (const char* name : Program::room_tables) {
    program.push_room_table(name);
    roots.push_back({lua_gettop(state), fmt::format("room.{}", name)});
  }
  for (const ObjectId player : room.join_order) {
    for (const auto& [slot, name] : {std::pair{Program::view, "view"}, {Program::data, "data"}}) {
      program.push_slot(player, slot);
      roots.push_back({lua_gettop(state), slot_name(room.players.at(player), name)});
    }
  }
  Bytes image = as_fault([&] { return lua::save_image(state, roots, limit::image_bytes); });
  lua_settop(state, top);
  return image;
}

void restore_tables(Program& program, RoomContext& room, ByteSpan image) {
  lua_State* const state = program.state();
  const int count = lua::restore_image(state, image);
  room::checked::require(
      std::cmp_equal(count, Program::room_tables.size() + 2 * room.players.size()) &&
      lua_checkstack(state, LUA_MINSTACK) != 0);
  for (int index = -count; index < 0; ++index) room::checked::require(lua_istable(state, index));
  for (const ObjectId player : boost::adaptors::reverse(room.join_order)) {
    program.add_player(player, room.players.at(player).name);
  }
  for (const char* name : boost::adaptors::reverse(Program::room_tables)) {
    program.pop_into_room_table(name);
  }
  if (!room.is_service()) track_visible_tables(program, room);
}

std::size_t check_tables(Program& program, RoomContext& room) {
  program.sandbox().check_file_variables();
  std::size_t size = as_fault([&] {
    if (room.is_service()) {
      const std::size_t hidden = check_hidden_table(program, room, "secret");
      return hidden + check_hidden_table(program, room, "state");
    }
    const std::size_t visible = track_visible_tables(program, room);
    program.push_room_table("state");
    const std::size_t hidden =
        check_hidden_table(program, room, "secret", lua_gettop(program.state()));
    lua_pop(program.state(), 1);
    return visible + hidden;
  });
  size += as_fault([&] { return check_hidden_table(program, room, "params"); });
  if (size > limit::image_bytes) {
    throw lua::Fault(fmt::format("the room's tables are over {} bytes in all", limit::image_bytes));
  }
  for (const auto& [id, player] : room.players) {
    if (player.may_have_changed_data) save_data_if_changed(program, room, id);
  }
  return size;
}

Value inspect_tables(Program& program, const RoomContext& room) {
  lua_State* const state = program.state();
  lua_newtable(state);
  for (const char* name : {"state", "secret"}) {
    program.push_room_table(name);
    replace_top_if_unreadable(state, fmt::format("room.{}", name));
    lua_setfield(state, -2, name);
  }
  if (!room.is_service()) {
    lua_newtable(state);
    for (const auto& [id, player] : room.players) {
      program.push_slot(id, Program::view);
      lua_setfield(state, -2, player.name.c_str());
    }
    lua_setfield(state, -2, "views");
  }
  replace_top_if_unreadable(state, "room");
  Value value =
      lua::to_value(state, lua_gettop(state), "room", limit::image_bytes, lua::Recipient::script);
  lua_pop(state, 1);
  return value;
}

void replace_tables(Program& program, const Value& value) {
  lua_State* const state = program.state();
  push_table(state, value);
  lua_Integer known = 0;
  for (const char* name : {"state", "secret"}) {
    if (lua_getfield(state, -1, name) == LUA_TNIL) {
      lua_pop(state, 1);
    } else {
      replace_table(program, name);
      ++known;
    }
  }
  if (known == 0 || known != count_entries(state, lua_gettop(state))) {
    throw BadValue("it must have 'state', 'secret' or both, and no other key");
  }
  lua_pop(state, 1);
}

}  // namespace troupe::script
