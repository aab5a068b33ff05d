#include <fmt/format.h>

#include "script/arguments.hpp"
#include "script/calls.hpp"
#include "script/player_data.hpp"
#include "script/program.hpp"
#include "script/room_context.hpp"

// The objects `room` and `player` that handlers get. They are userdata, so that a script cannot
// keep anything on them that would not be saved.
namespace troupe::script {
namespace {

constexpr const char* room_type = "room";
constexpr const char* player_type = "player";

std::string_view field_name(lua_State* state) {
  if (lua_type(state, 2) != LUA_TSTRING) return {};
  return {lua_tostring(state, 2), lua_rawlen(state, 2)};
}

void freeze_top(lua_State* state) {
  lua::Sandbox::of(state).freeze(lua_gettop(state));
}

void set_integer(lua_State* state, const char* key, lua_Integer number) {
  lua_pushinteger(state, number);
  lua_setfield(state, -2, key);
}

void push_player_list(lua_State* state, const RoomContext& room) {
  lua_createtable(state, static_cast<int>(room.join_order.size()), 0);
  for (lua_Integer place = 1; const ObjectId player : room.join_order) {
    Program::of(state).push_player(player);
    lua_rawseti(state, -2, place++);
  }
}

void push_map_bounds(lua_State* state, grid::Area bounds) {
  lua_createtable(state, 0, 4);
  set_integer(state, "min_x", bounds.min.x);
  set_integer(state, "min_y", bounds.min.y);
  set_integer(state, "width", bounds.width());
  set_integer(state, "height", bounds.height());
}

/// Called for a field that is not in the room's table of fields, which is the first argument. The
/// list of players and the map's bounds are cached in that table.
int read_room_field(lua_State* state) {
  const RoomContext& room = Host::of(state).room();
  const room::Origin& origin = room.origin;
  const std::string_view field = field_name(state);
  if (field == "time") {
    lua_pushinteger(state, room.time_ms());
  } else if (field == "id" || (field == "address" && !room.is_service())) {
    lua_pushinteger(state, origin.room);
  } else if (field == "address") {
    push_text(state, origin.address);
  } else if (field == "key" && !room.key().empty()) {
    push_text(state, room.key());
  } else if (field == "blueprint") {
    push_text(state, origin.blueprint->name);
  } else if (field == "finished") {
    lua_pushboolean(state, static_cast<int>(room.is_finished));
  } else if (field == "players" || (field == "map" && origin.blueprint->map)) {
    field == "map" ? push_map_bounds(state, origin.blueprint->map->bounds())
                   : push_player_list(state, room);
    freeze_top(state);
    lua_pushvalue(state, 2);
    lua_pushvalue(state, -2);
    lua_rawset(state, 1);
  } else {
    lua_pushnil(state);
  }
  return 1;
}

void require_table(lua_State* state, std::string_view owner, std::string_view field) {
  if (!lua_istable(state, 3)) throw lua::Error(fmt::format("{}.{} must be a table", owner, field));
}

int write_room_field(lua_State* state) {
  const std::string field(field_name(state));
  if (field != "state" && field != "secret") {
    throw lua::Error(
        fmt::format("room.{} cannot be set; keep it in room.state or room.secret", field));
  }
  require_table(state, room_type, field);
  Program::of(state).pop_into_room_table(field.c_str());
  return 0;
}

Player& player_argument(lua_State* state) {
  return Host::of(state).room().players.at(Program::player_at(state, 1));
}

void note_data_access_of_player(lua_State* state) {
  note_data_access(Program::of(state), Host::of(state).room(), Program::player_at(state, 1));
}

void push_balances(lua_State* state) {
  if (lua_getiuservalue(state, 1, Program::balances) == LUA_TTABLE) return;
  lua_newtable(state);
  for (const Amount& item : player_argument(state).balances) {
    if (item.amount != 0) set_integer(state, item.name.c_str(), item.amount);
  }
  freeze_top(state);
  lua_pushvalue(state, -1);
  lua_setiuservalue(state, 1, Program::balances);
}

/// Its upvalue is the table of a player's methods.
int read_player_field(lua_State* state) {
  const std::string_view field = field_name(state);
  if (field == "name") {
    lua_getiuservalue(state, 1, Program::name);
  } else if (field == "view") {
    lua_getiuservalue(state, 1, Program::view);
  } else if (field == "data") {
    note_data_access_of_player(state);
    lua_getiuservalue(state, 1, Program::data);
  } else if (field == "balances") {
    push_balances(state);
  } else if (field == "id") {
    lua_pushinteger(state, bits_of(Program::player_at(state, 1)));
  } else if (field == "connected") {
    lua_pushboolean(state, static_cast<int>(player_argument(state).is_connected));
  } else if (field == "display_name") {
    const Player& player = player_argument(state);
    push_text(state, player.display_name.empty() ? player.name : player.display_name);
  } else {
    lua_rawget(state, lua_upvalueindex(1));
  }
  return 1;
}

int write_player_field(lua_State* state) {
  const std::string_view field = field_name(state);
  if (field != "view" && field != "data") {
    throw lua::Error(fmt::format(
        "player.{} cannot be set; keep it in player.view, player.data or room.state", field));
  }
  require_table(state, player_type, field);
  if (field == "data") note_data_access_of_player(state);
  lua_setiuservalue(state, 1, field == "view" ? Program::view : Program::data);
  return 0;
}

/// Makes the metatable of a type of userdata. It takes the type's `__index` from the top of the
/// stack.
void add_type(lua_State* state, const char* type, lua_CFunction write) {
  luaL_newmetatable(state, type);
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "__metatable");
  add_methods(state, {{"__newindex", write}});
  lua_insert(state, -2);
  lua_setfield(state, -2, "__index");
  lua_pop(state, 1);
}

}  // namespace

void Program::add_objects() {
  lua_State* const lua = state();
  constexpr int fields = 1;
  constexpr int player_methods = 2;
  lua_newtable(lua);
  add_room_methods(lua);
  add_map_methods(lua);
  lua_newtable(lua);
  add_player_methods(lua);
  if (const Binding* binding = host_->binding()) binding->add_methods(lua, fields, player_methods);

  lua::push_function(lua, read_player_field, 1);
  add_type(lua, player_type, write_player_field);

  lua_newtable(lua);
  add_methods(lua, {{"__index", read_room_field}});
  lua_setmetatable(lua, fields);
  lua_pushvalue(lua, fields);
  add_type(lua, room_type, write_room_field);
  room_fields_ = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_newuserdatauv(lua, 0, 0);
  luaL_setmetatable(lua, room_type);
  room_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_newtable(lua);
  players_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

bool Program::is_room(lua_State* state, int index) {
  Program& program = of(state);
  program.push(program.room_);
  const bool is_same = lua_rawequal(state, index, -1) != 0 && index < lua_gettop(state);
  lua_pop(state, 1);
  return is_same;
}

void Program::push_room_table(const char* name) {
  push(room_fields_);
  lua_getfield(state(), -1, name);
  lua_remove(state(), -2);
}

void Program::pop_into_room_table(const char* name) {
  push(room_fields_);
  lua_insert(state(), -2);
  lua_setfield(state(), -2, name);
  lua_pop(state(), 1);
}

void Program::forget_player_list() {
  lua_pushnil(state());
  pop_into_room_table("players");
}

void Program::add_player(ObjectId player, const std::string& account) {
  lua_State* const lua = state();
  *static_cast<ObjectId*>(lua_newuserdatauv(lua, sizeof player, balances)) = player;
  luaL_setmetatable(lua, player_type);
  lua_insert(lua, -3);
  lua_setiuservalue(lua, -3, data);
  lua_setiuservalue(lua, -2, view);
  push_text(lua, account);
  lua_setiuservalue(lua, -2, name);

  push(players_);
  push_text(lua, account);
  lua_pushvalue(lua, -3);
  lua_rawset(lua, -3);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, bits_of(player));
  lua_pop(lua, 1);
  forget_player_list();
}

void Program::unlist_player(const std::string& account) {
  push(players_);
  push_text(state(), account);
  lua_pushnil(state());
  lua_rawset(state(), -3);
  lua_pop(state(), 1);
  forget_player_list();
}

void Program::remove_player(ObjectId player) {
  push(players_);
  lua_pushnil(state());
  lua_rawseti(state(), -2, bits_of(player));
  lua_pop(state(), 1);
}

void Program::push_player(ObjectId player) {
  push(players_);
  lua_rawgeti(state(), -1, bits_of(player));
  lua_remove(state(), -2);
}

void Program::push_player_named(int index) {
  if (lua_type(state(), index) != LUA_TSTRING) return lua_pushnil(state());
  push(players_);
  lua_pushvalue(state(), index);
  lua_rawget(state(), -2);
  lua_remove(state(), -2);
}

ObjectId Program::player_named(const std::string& account) {
  push_text(state(), account);
  push_player_named(lua_gettop(state()));
  const ObjectId player = lua_isnil(state(), -1) ? ObjectId::none : player_at(state(), -1);
  lua_pop(state(), 2);
  return player;
}

ObjectId Program::player_at(lua_State* state, int index) {
  const void* player = luaL_testudata(state, index, player_type);
  if (player == nullptr) throw lua::Error("this needs a player; call it as in player:kick()");
  return *static_cast<const ObjectId*>(player);
}

void Program::push_slot(ObjectId player, Slot slot) {
  push_player(player);
  lua_getiuservalue(state(), -1, slot);
  lua_remove(state(), -2);
}

void Program::pop_into_slot(ObjectId player, Slot slot) {
  push_player(player);
  lua_insert(state(), -2);
  lua_setiuservalue(state(), -2, slot);
  lua_pop(state(), 1);
}

}  // namespace troupe::script
