#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lua/api.hpp"
#include "value/msgpack.hpp"

/// What the walks over a script's tables have in common. They use only raw access, so no script
/// runs during one.
namespace troupe::lua {

using value::Key;

/// Gives the path of a value. It is called only for an error.
using LazyPath = std::function<std::string()>;

/// What a table counts for in a size, besides its keys and values. No image spends more on one.
inline constexpr std::size_t table_overhead = 11;

/// The path that a Lua author would write, such as `room.state.hands["a b"][3]`.
std::string path_of(std::string root, std::span<const Key> keys);

[[noreturn]] void throw_too_large(const std::string& path, std::size_t max_bytes);
[[noreturn]] void throw_too_deep(const std::string& path, int max_depth);

/// Throws BadValue unless the value at `index` is nil, a boolean, a number, a string, or a table
/// that is not frozen and has no metatable.
void expect_plain(lua_State* state, int index, const LazyPath& path);

/// The table's keys in order. Its strings are good while the table keeps them. Throws BadValue for
/// a key that is no string or integer.
std::vector<Key> sorted_keys(lua_State* state, int table, const LazyPath& path);

void push_key(lua_State* state, const Key& key);

/// Pushes anything but a list or a map.
void push_scalar(lua_State* state, const value::Token& token);

/// Makes room for that many more values on the stack, or throws BadValue.
void reserve_stack(lua_State* state, int slots);

inline std::string_view string_at(lua_State* state, int index) {
  std::size_t length = 0;
  const char* text = lua_tolstring(state, index, &length);
  return {text, length};
}

/// Writes the value at `index` if it is a boolean, a number or a string.
bool pack_scalar(lua_State* state, int index, value::Packer& out);

/// Runs `work`. If that throws BadValue, the stack is left as it was. An error of Lua's own travels
/// on top of the stack, so a destructor could not do this.
template <class Work>
auto restoring_stack(lua_State* state, const Work& work) {
  const int top = lua_gettop(state);
  try {
    return work();
  } catch (const BadValue&) {
    lua_settop(state, top);
    throw;
  }
}

}  // namespace troupe::lua
