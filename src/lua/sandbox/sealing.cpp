#include "lua/sandbox/sealing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <compare>
#include <unordered_set>
#include <utility>

#include "lua/compiler/hidden.hpp"
#include "lua/sandbox.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/frozen.hpp"

namespace troupe::lua {
namespace {

// The registry holds a list with the function and the value of each sealed variable.
const char sealed_variables_key = 0;

// Until sealing, the registry also holds the set of variables that are only indexed.
// push_variable_id() makes its keys.
const char only_indexed_key = 0;

constexpr std::size_t max_name_bytes = 100;

void push_variable_id(lua_State* state, const lua_Debug& function, const char* name) {
  lua_pushfstring(state, "%s %s", function.source, name);
}

bool is_same_value(lua_State* state, int a, int b) {
  if (lua_type(state, a) != LUA_TNUMBER) return lua_rawequal(state, a, b) != 0;
  // 1 and 1.0 differ, as do 0.0 and -0.0, while NaN is the same as itself.
  if (lua_type(state, b) != LUA_TNUMBER) return false;
  if (lua_isinteger(state, a) != lua_isinteger(state, b)) return false;
  if (lua_isinteger(state, a) != 0) return lua_rawequal(state, a, b) != 0;
  return std::bit_cast<std::uint64_t>(lua_tonumber(state, a)) ==
         std::bit_cast<std::uint64_t>(lua_tonumber(state, b));
}

/// Freezes every table that it can reach through tables and upvalues, and names each by its path. A
/// script can see that name in an error, so it must be the same on every node. Therefore the walk
/// is breadth first and sorted by name, and does not follow Lua's order of keys.
class Freezer {
 public:
  /// If `variables` is null, it gives no names and does not look into functions.
  Freezer(lua_State* state, SealedVariables* variables) : state_(state), variables_(variables) {
    luaL_checkstack(state, 12, nullptr);
    lua_newtable(state);
    found_ = lua_gettop(state);
  }

  /// Pops a value, and walks it in the next level.
  void add(std::string name) { add_to(next_level_, std::move(name)); }

  void run() {
    walk_levels();
    // Some tables have no path that an error could show, such as those that are used as keys.
    is_naming_ = false;
    next_level_ = std::move(nameless_);
    walk_levels();
    lua_settop(state_, found_ - 1);
  }

 private:
  struct Found {
    std::string name;
    int slot = 0;

    friend std::strong_ordering operator<=>(const Found&, const Found&) = default;
  };

  bool is_worth_walking(int index) const {
    if (lua_istable(state_, index)) return true;
    return variables_ != nullptr && lua_isfunction(state_, index) &&
           lua_iscfunction(state_, index) == 0;
  }

  void add_to(std::vector<Found>& list, std::string name) {
    if (!is_worth_walking(-1)) return lua_pop(state_, 1);
    lua_rawseti(state_, found_, ++found_count_);
    list.push_back({is_naming_ ? std::move(name) : std::string(), found_count_});
  }

  void walk_levels() {
    while (!next_level_.empty()) {
      std::vector<Found> level = std::exchange(next_level_, {});
      if (is_naming_) std::ranges::sort(level);
      for (const Found& found : level) {
        if (lua_rawgeti(state_, found_, found.slot) == LUA_TFUNCTION) {
          walk_function(found_ + 1);
        } else if (!Sandbox::is_frozen(state_, found_ + 1)) {
          walk_table(found_ + 1, found.name);
        }
        lua_settop(state_, found_);
      }
    }
  }

  void walk_table(int table, const std::string& name) {
    for (lua_pushnil(state_); lua_next(state_, table) != 0;) {
      if (!is_worth_walking(-1)) {
        lua_pop(state_, 1);
      } else if (!is_naming_) {
        add({});
      } else if (std::string path = path_of_field(name, -2); !path.empty()) {
        add(std::move(path));
      } else {
        add_to(nameless_, {});
      }
      if (is_worth_walking(-1)) {
        lua_pushvalue(state_, -1);
        add_to(is_naming_ ? nameless_ : next_level_, {});
      }
    }
    if (push_script_metatable(state_, table)) {
      if (variables_ != nullptr) {
        Sandbox::push_contents(state_, -1);
        check_metatable(state_, -1);
        lua_pop(state_, 1);
      }
      add(is_naming_ && name.size() < max_name_bytes ? "getmetatable(" + name + ")" : "");
    }
    freeze_one(state_, table, name);
  }

  /// Returns an empty string if the key cannot be written in a short path.
  std::string path_of_field(const std::string& name, int key) const {
    if (name.empty() || name.size() > max_name_bytes) return {};
    if (lua_isinteger(state_, key) != 0) {
      return fmt::format("{}[{}]", name, lua_tointeger(state_, key));
    }
    if (lua_type(state_, key) != LUA_TSTRING || lua_rawlen(state_, key) > max_name_bytes) return {};
    return (name == "_G" ? "" : name + ".").append(string_at(state_, key));
  }

  void walk_function(int function) {
    for (int upvalue = 1; const char* name = lua_getupvalue(state_, function, upvalue); ++upvalue) {
      if (std::string_view(name).starts_with(hidden::prefix) ||
          !upvalues_.insert(lua_upvalueid(state_, function, upvalue)).second) {
        lua_pop(state_, 1);
        continue;
      }
      variables_->add(state_, function, upvalue);
      add(name);
    }
  }

  lua_State* state_;
  SealedVariables* variables_;
  bool is_naming_ = variables_ != nullptr;
  int found_ = 0;  ///< The stack index of a list of all that was found.
  int found_count_ = 0;
  std::vector<Found> next_level_;
  std::vector<Found> nameless_;
  std::unordered_set<void*> upvalues_;
};

}  // namespace

void SealedVariables::add(lua_State* state, int function, int upvalue) {
  upvalues_.push_back(upvalue);
  const auto slot = 2 * static_cast<lua_Integer>(upvalues_.size());
  lua_rawgetp(state, LUA_REGISTRYINDEX, &sealed_variables_key);
  lua_pushvalue(state, function);
  lua_rawseti(state, -2, slot - 1);
  lua_pushvalue(state, -2);
  lua_rawseti(state, -2, slot);
  lua_pop(state, 1);
}

int note_only_indexed(lua_State* state) {
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, &only_indexed_key) == LUA_TNIL) {
    lua_newtable(state);
    lua_pushvalue(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &only_indexed_key);
  }
  lua_Debug file;
  lua_getstack(state, 1, &file);
  lua_getinfo(state, "S", &file);
  push_variable_id(state, file, lua_tostring(state, 1));
  lua_pushboolean(state, 1);
  lua_rawset(state, -3);
  return 0;
}

void SealedVariables::bypass_frozen_proxies(lua_State* state) const {
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  const int ids = lua_gettop(state) + 1;
  const int list = ids + 1;
  const int function = ids + 2;
  const int value = ids + 3;
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, &only_indexed_key) == LUA_TNIL)
    return lua_pop(state, 1);
  lua_rawgetp(state, LUA_REGISTRYINDEX, &sealed_variables_key);
  lua_Integer slot = 0;
  for (const int upvalue : upvalues_) {
    slot += 2;
    lua_settop(state, list);
    lua_rawgeti(state, list, slot - 1);
    const char* name = lua_getupvalue(state, function, upvalue);
    // If the table has a script's metatable, its metamethods would receive the writable contents.
    if (!lua_istable(state, value) || push_script_metatable(state, value)) continue;
    lua_Debug info;
    lua_pushvalue(state, function);
    lua_getinfo(state, ">S", &info);
    push_variable_id(state, info, name);
    if (lua_rawget(state, ids) == LUA_TNIL) continue;
    Sandbox::push_contents(state, value);
    lua_pushvalue(state, -1);
    lua_rawseti(state, list, slot);
    lua_setupvalue(state, function, upvalue);
  }
  lua_settop(state, ids - 1);
  lua_pushnil(state);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &only_indexed_key);
}

std::optional<std::string> SealedVariables::find_change(lua_State* state) const {
  luaL_checkstack(state, 4, nullptr);
  lua_rawgetp(state, LUA_REGISTRYINDEX, &sealed_variables_key);
  const int list = lua_gettop(state);
  std::optional<std::string> change;
  lua_Integer slot = 0;
  for (const int upvalue : upvalues_) {
    lua_rawgeti(state, list, ++slot);
    lua_rawgeti(state, list, ++slot);
    const char* name = lua_getupvalue(state, list + 1, upvalue);
    if (!is_same_value(state, list + 2, list + 3)) {
      lua_Debug function;
      lua_settop(state, list + 1);
      lua_getinfo(state, ">S", &function);
      change = fmt::format(
          "{}: a handler changed the file-level variable '{}', which cannot be saved; keep what "
          "changes in room.state or room.secret",
          function.source + 1, name);
      break;
    }
    lua_settop(state, list);
  }
  lua_settop(state, list - 1);
  return change;
}

SealedVariables seal_scripts(lua_State* state, int modules) {
  modules = lua_absindex(state, modules);
  lua_newtable(state);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &sealed_variables_key);
  lua_pushliteral(state, "");
  lua_getmetatable(state, -1);
  const int string_metatable = lua_gettop(state);

  SealedVariables variables;
  Freezer freezer(state, &variables);
  lua_pushglobaltable(state);
  freezer.add("_G");
  lua_getfield(state, string_metatable, "__index");
  freezer.add("string");
  for (lua_pushnil(state); lua_next(state, modules) != 0;) {
    freezer.add(std::string(string_at(state, -2)));
  }
  freezer.run();
  variables.bypass_frozen_proxies(state);

  // String methods bypass the proxy of the frozen `string` table too.
  lua_getfield(state, string_metatable, "__index");
  Sandbox::push_contents(state, -1);
  if (lua_getmetatable(state, -1) == 0) lua_setfield(state, string_metatable, "__index");
  lua_settop(state, string_metatable - 2);
  return variables;
}

void freeze_deeply(lua_State* state, int index) {
  index = lua_absindex(state, index);
  Freezer freezer(state, nullptr);
  lua_pushvalue(state, index);
  freezer.add({});
  freezer.run();
}

}  // namespace troupe::lua
