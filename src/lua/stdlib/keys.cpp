#include "lua/stdlib/keys.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/endian/conversion.hpp>
#include <cstring>
#include <optional>
#include <span>

#include "lua/raw_table.hpp"
#include "lua/sandbox/environment.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/frozen.hpp"

namespace troupe::lua {
namespace {

constexpr std::int64_t work_to_visit_key = 6;

/// A key in a form that is quick to sort.
struct OrderedKey {
  enum class Kind : std::uint8_t { integer, string, fraction, boolean };

  /// Orders keys of one kind. For a string it is the first eight bytes.
  std::uint64_t rank = 0;
  std::string_view text;
  int slot = 0;  ///< Where the key is on the stack.
  Kind kind = Kind::integer;

  bool operator<(const OrderedKey& other) const {
    if (kind != other.kind) return kind < other.kind;
    return rank != other.rank ? rank < other.rank : text < other.text;
  }
};

void refuse_unordered_key(lua_State* state, int table) {
  // The number of keys that Lua gave before this one differs between nodes, so all keys are
  // charged.
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
    charge(state, 4 * work_to_visit_key);
  }
  luaL_error(state,
             "keys that are tables or functions have no order, so pairs and next cannot go "
             "through them; use a name or an id as the key");
}

OrderedKey ordered_key_at(lua_State* state, int table, int slot) {
  using Kind = OrderedKey::Kind;
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  switch (lua_type(state, slot)) {
    case LUA_TSTRING: {
      const std::string_view text = string_at(state, slot);
      std::uint64_t head = 0;
      std::memcpy(&head, text.data(), std::min(text.size(), sizeof head));
      return {boost::endian::big_to_native(head), text, slot, Kind::string};
    }
    case LUA_TNUMBER: {
      int is_whole = 0;
      const auto whole = static_cast<std::uint64_t>(lua_tointegerx(state, slot, &is_whole));
      if (is_whole != 0) return {whole ^ sign, {}, slot, Kind::integer};
      const auto bits = std::bit_cast<std::uint64_t>(lua_tonumber(state, slot));
      return {(bits & sign) != 0 ? ~bits : bits | sign, {}, slot, Kind::fraction};
    }
    case LUA_TBOOLEAN:
      return {static_cast<std::uint64_t>(lua_toboolean(state, slot)), {}, slot, Kind::boolean};
    default:
      refuse_unordered_key(state, table);
      return {};
  }
}

/// Puts the contents of a frozen table in the place of the table at `index`.
void replace_with_contents(lua_State* state, int index) {
  luaL_checktype(state, index, LUA_TTABLE);
  if (push_frozen_contents(state, index)) lua_replace(state, index);
}

/// The state of an iterator. It is kept in a userdata, which is quicker to change than upvalues.
struct KeyCursor {
  lua_Integer position = 0;
  lua_Integer count = 0;
  lua_Integer phase = 0;

  /// With KeyPattern::integers, the keys follow in the same userdata.
  std::span<lua_Integer> integers() {
    return {reinterpret_cast<lua_Integer*>(this + 1), static_cast<std::size_t>(count)};
  }
};

/// A table's keys are exactly 1 to n, or they are other integers, or they are of any type.
enum class KeyPattern : std::uint8_t { sequence, integers, any };

/// The upvalues are the cursor, the table and, with KeyPattern::any, a list of the keys.
template <KeyPattern pattern>
int step_through_keys(lua_State* state) {
  auto& cursor = *static_cast<KeyCursor*>(lua_touserdata(state, lua_upvalueindex(1)));
  check_iterator_phase(state, cursor.phase);
  while (cursor.position < cursor.count) {
    const lua_Integer position = ++cursor.position;
    if constexpr (pattern == KeyPattern::any) {
      lua_rawgeti(state, lua_upvalueindex(3), position);
      lua_pushvalue(state, -1);
      if (lua_rawget(state, lua_upvalueindex(2)) != LUA_TNIL) return 2;
    } else {
      const lua_Integer key =
          pattern == KeyPattern::sequence ? position : cursor.integers()[position - 1];
      lua_pushinteger(state, key);
      if (lua_rawgeti(state, lua_upvalueindex(2), key) != LUA_TNIL) return 2;
    }
    lua_pop(state, 2);
  }
  lua_pushnil(state);
  return 1;
}

/// Also returns the number of keys, unless the pattern is KeyPattern::any.
std::pair<KeyPattern, lua_Integer> classify_keys(const raw::Table& table) {
  std::uint64_t count = 0;
  std::uint64_t highest_offset = 0;  // A key below 1 wraps around to a very high one.
  const bool are_integers = table.all_entries([&](const raw::Slot& key, const raw::Slot&) {
    if (key.tag != raw::Tag::integer) return false;
    highest_offset = std::max(highest_offset, static_cast<std::uint64_t>(key.as.integer) - 1);
    ++count;
    return true;
  });
  if (!are_integers) return {KeyPattern::any, 0};
  return {count == 0 || highest_offset < count ? KeyPattern::sequence : KeyPattern::integers,
          count};
}

/// `bytes` is the size of all the keys that are strings.
void charge_sorting(lua_State* state, std::size_t keys, std::size_t bytes) {
  const auto count = static_cast<std::int64_t>(keys);
  const auto rounds = static_cast<std::int64_t>(std::bit_width(keys));
  charge(state, count * (2 * work_to_visit_key + 2 * rounds) + rounds * work_of_bytes(bytes));
}

void sort_integer_keys(lua_State* state, int table, std::span<lua_Integer> keys) {
  auto next = keys.begin();
  raw::table_at(state, table).all_entries([&](const raw::Slot& key, const raw::Slot&) {
    *next = key.as.integer;
    return ++next != keys.end();
  });
  charge_sorting(state, keys.size(), 0);
  std::ranges::sort(keys);
}

/// Pushes a list of the table's keys in order, and returns their number.
lua_Integer push_ordered_keys(lua_State* state, int table) {
  constexpr int stack_step = 32;
  const int top = lua_gettop(state);
  boost::container::small_vector<OrderedKey, 128> keys;
  std::size_t bytes = 0;
  // Each key stays on the stack, and a copy of it is passed to the next lua_next().
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_copy(state, -2, -1)) {
    if (keys.size() % stack_step == 0) luaL_checkstack(state, 2 * stack_step, "too many keys");
    keys.push_back(ordered_key_at(state, table, top + 1 + static_cast<int>(keys.size())));
    bytes += keys.back().text.size();
  }
  charge_sorting(state, keys.size(), bytes);
  std::sort(keys.begin(), keys.end());
  lua_createtable(state, static_cast<int>(keys.size()), 0);
  lua_Integer position = 0;
  for (const OrderedKey& key : keys) {
    lua_pushvalue(state, key.slot);
    lua_rawseti(state, -2, ++position);
  }
  lua_copy(state, -1, top + 1);
  lua_settop(state, top + 1);
  return position;
}

/// Returns what a `for` loop needs to go through the table that is the only argument.
int start_ordered_loop(lua_State* state) {
  constexpr int table = 3;
  lua_settop(state, 1);
  luaL_checktype(state, 1, LUA_TTABLE);
  if (!push_frozen_contents(state, 1)) lua_pushvalue(state, 1);
  const auto [pattern, count] = classify_keys(raw::table_at(state, -1));
  const std::size_t key_bytes = pattern == KeyPattern::integers ? count * sizeof(lua_Integer) : 0;
  auto* cursor = new (lua_newuserdatauv(state, sizeof(KeyCursor) + key_bytes, 0))
      KeyCursor{.count = count, .phase = current_phase(state)};
  lua_insert(state, -2);
  charge(state, 40);
  if (pattern == KeyPattern::sequence) {
    charge(state, count * work_to_visit_key);
    lua_pushcclosure(state, step_through_keys<KeyPattern::sequence>, 2);
  } else if (pattern == KeyPattern::integers) {
    sort_integer_keys(state, table, cursor->integers());
    lua_pushcclosure(state, step_through_keys<KeyPattern::integers>, 2);
  } else {
    cursor->count = push_ordered_keys(state, table);
    lua_pushcclosure(state, step_through_keys<KeyPattern::any>, 3);
  }
  lua_insert(state, 1);
  lua_pushnil(state);
  return 3;
}

}  // namespace

int ordered_pairs(lua_State* state) {
  luaL_checkany(state, 1);
  if (luaL_getmetafield(state, 1, "__pairs") == LUA_TNIL) return start_ordered_loop(state);
  lua_pushvalue(state, 1);
  lua_call(state, 1, 3);
  return 3;
}

int ordered_next(lua_State* state) {
  constexpr int best_slot = 3;
  replace_with_contents(state, 1);
  lua_settop(state, 2);
  lua_pushnil(state);
  std::optional<OrderedKey> after;
  if (!lua_isnil(state, 2)) after = ordered_key_at(state, 1, 2);
  std::optional<OrderedKey> best;
  std::int64_t work = 0;
  for (lua_pushnil(state); lua_next(state, 1) != 0; lua_pop(state, 1)) {
    const OrderedKey key = ordered_key_at(state, 1, best_slot + 1);
    work += 2 * work_to_visit_key + work_of_bytes(key.text.size());
    if ((after && !(*after < key)) || (best && !(key < *best))) continue;
    best = key;
    lua_copy(state, key.slot, best_slot);
  }
  charge(state, work);
  if (!best) return 1;
  lua_pushvalue(state, best_slot);
  lua_rawget(state, 1);
  return 2;
}

int has_any_key(lua_State* state) {
  if (lua_tocfunction(state, 1) != ordered_next || lua_gettop(state) != 2) {
    lua_call(state, lua_gettop(state) - 1, 1);
    return 1;
  }
  if (!lua_istable(state, 2)) {
    return luaL_error(state, "bad argument #1 to 'next' (table expected, got %s)",
                      luaL_typename(state, 2));
  }
  replace_with_contents(state, 2);
  lua_pushnil(state);
  if (lua_next(state, 2) == 0) return 0;
  lua_pushboolean(state, 1);
  return 1;
}

int each_key(lua_State* state) {
  if (lua_tocfunction(state, 1) != ordered_next || lua_gettop(state) != 2 ||
      !lua_istable(state, 2)) {
    return lua_gettop(state);
  }
  lua_remove(state, 1);
  return start_ordered_loop(state);
}

lua_Integer current_phase(lua_State* state) {
  return Environment::of(state).is_sealed ? 1 : 0;
}

void check_iterator_phase(lua_State* state, lua_Integer phase) {
  if (phase != current_phase(state)) {
    luaL_error(state, "a handler cannot use an iterator that was made while the scripts loaded");
  }
}

}  // namespace troupe::lua
