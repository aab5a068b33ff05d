#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lua/api.hpp"
#include "value/msgpack.hpp"

/// Helpers for code that walks through a script's tables. They use only raw access, so they never
/// run a script's metamethods.
namespace troupe::lua {

using value::Key;

/// Returns the path of a value for an error message. It is a function, so that the text is built
/// only when there is an error.
using LazyPath = std::function<std::string()>;

/// The bytes that a table counts for in a size, apart from its keys and values. An image never
/// needs more than this for a table.
inline constexpr std::size_t table_overhead = 11;

/// The path that a Lua author would write, such as `room.state.hands["a b"][3]`.
std::string path_of(std::string root, std::span<const Key> keys);

[[noreturn]] void throw_too_large(const std::string& path, std::size_t max_bytes);
[[noreturn]] void throw_too_deep(const std::string& path, int max_depth);

/// Throws BadValue unless the value at `index` is nil, a boolean, a number, a string, or a table
/// that is not frozen and has no metatable.
void expect_plain(lua_State* state, int index, const LazyPath& path);

/// Returns the table's keys, sorted. A string key is valid only while it is in the table. Throws
/// BadValue for a key that is neither a string nor an integer.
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

/// Writes the value at `index` if it is a boolean, a number or a string. Otherwise returns false.
bool pack_scalar(lua_State* state, int index, value::Packer& out);

/// Runs `work`, and restores the height of the stack if that throws BadValue. A destructor cannot
/// do this job: it would also run for Lua's own errors, whose value must stay on the stack.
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
