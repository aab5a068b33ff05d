#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "lua/api.hpp"

/// Reads tables directly from Lua's memory. Every tick goes through all of a room's tables, and
/// doing that with lua_next() takes several times as long.
///
/// These structs copy the layout of those in Lua's private header lobject.h, which is the same in
/// all releases of 5.4. check_layout() tests them against the library that is linked. Never write
/// through them, and never keep one across a call into Lua.
namespace troupe::lua::raw {

static_assert(LUA_VERSION_NUM == 504);

/// Throws std::logic_error if the linked Lua has a different layout. Only the first call does any
/// work.
void check_layout();

/// The type of a value. Lua has more tags than these, such as those of functions.
enum class Tag : std::uint8_t {
  is_false = 1,
  pointer = 2,
  integer = 3,
  is_true = 17,
  real = 19,
  short_string = 68,
  table = 69,
  long_string = 84,
};

/// Lua's TString. The text follows it in memory.
struct String {
  const void* next_object;
  std::uint8_t tag, marked, extra, short_length;
  unsigned hash;
  std::size_t long_length;
};

struct Table;

union Payload {
  lua_Integer integer;
  lua_Number real;
  const void* pointer;
  const String* string;
  const Table* table;
};

/// Lua's TValue: a value with its type.
struct Slot {
  Payload as;
  Tag tag;

  bool is_empty() const { return (static_cast<std::uint8_t>(tag) & 0x0f) == LUA_TNIL; }
  bool is_string() const { return tag == Tag::short_string || tag == Tag::long_string; }

  std::string_view text() const {
    return {reinterpret_cast<const char*>(as.string + 1),
            tag == Tag::short_string ? as.string->short_length : as.string->long_length};
  }
};

/// An entry in the hash part of a table.
struct Node {
  Payload value;
  Tag value_tag, key_tag;
  int next;
  Payload key;
};

/// A table has an array part for the keys from 1 up, and a hash part for all other keys.
struct Table {
  const void* next_object;
  std::uint8_t tag, marked, flags, log_of_nodes;
  unsigned array_limit;
  const Slot* array;
  const Node* nodes;
  const Node* last_free;
  const Table* metatable;

  /// To remember a table's length, Lua may set `array_limit` below the array's size. It then sets a
  /// flag, and the real size is the next power of two.
  std::size_t array_size() const {
    const bool is_lowered = (flags & 0x80) != 0 && array_limit > 0;
    return is_lowered ? std::bit_ceil(array_limit) : array_limit;
  }

  /// Loads the start of the hash part into the cache: enough for a record of eight fields.
  void prefetch_entries() const {
    const auto* first = reinterpret_cast<const char*>(nodes);
    const std::size_t bytes = sizeof(Node) << std::min<int>(log_of_nodes, 3);
    for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(first + offset);
    __builtin_prefetch(first + bytes - 1);
  }

  /// Calls `visit(key, value)` for each entry, in the order of lua_next(). Stops and returns false
  /// as soon as `visit` returns false.
  template <class Visit>
  bool all_entries(const Visit& visit) const {
    for (lua_Integer index = 0; const Slot& value : std::span(array, array_size())) {
      const Slot key{{.integer = ++index}, Tag::integer};
      if (!value.is_empty() && !visit(key, value)) return false;
    }
    for (const Node& node : std::span(nodes, std::size_t{1} << log_of_nodes)) {
      const Slot value{node.value, node.value_tag};
      if (!value.is_empty() && !visit(Slot{node.key, node.key_tag}, value)) return false;
    }
    return true;
  }
};

/// The value at `index` must be a table.
inline const Table& table_at(lua_State* state, int index) {
  return *static_cast<const Table*>(lua_topointer(state, index));
}

}  // namespace troupe::lua::raw
