#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "lua/api.hpp"

/// Reads tables straight from Lua's memory. Each tick goes through all of a room's tables, and
/// lua_next() and the calls after it take several times as long as this.
///
/// The structs are those of lobject.h, which Lua does not install, and which has had this layout in
/// all of 5.4. check_layout() tests that against the library that is linked. Nothing is written
/// through them, and they are good only until the next call into Lua.
namespace troupe::lua::raw {

static_assert(LUA_VERSION_NUM == 504);

/// Throws std::logic_error if the library's layout is another. Only the first call does any work.
void check_layout();

/// Lua has further tags, for functions and the like.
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

struct Node {
  Payload value;
  Tag value_tag, key_tag;
  int next;
  Payload key;
};

struct Table {
  const void* next_object;
  std::uint8_t tag, marked, flags, log_of_nodes;
  unsigned array_limit;
  const Slot* array;
  const Node* nodes;
  const Node* last_free;
  const Table* metatable;

  /// Lua may lower the limit to remember a length. A flag then says that the array's size is the
  /// next power of two.
  std::size_t array_size() const {
    const bool is_lowered = (flags & 0x80) != 0 && array_limit > 0;
    return is_lowered ? std::bit_ceil(array_limit) : array_limit;
  }

  /// Enough for a record of eight fields.
  void prefetch_entries() const {
    const auto* first = reinterpret_cast<const char*>(nodes);
    const std::size_t bytes = sizeof(Node) << std::min<int>(log_of_nodes, 3);
    for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(first + offset);
    __builtin_prefetch(first + bytes - 1);
  }

  /// Calls `visit(key, value)` in the order of lua_next(), while that returns true.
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
