#include "lua/tape.hpp"

#include <algorithm>

#include "lua/sandbox.hpp"

namespace troupe::lua::tape {
namespace {

/// Each level of a walk holds a table, its contents, a key and a value.
constexpr int stack_for_a_walk = 4 * value::max_depth + LUA_MINSTACK;

/// The quick walk. It only notices that something is wrong.
class Recorder {
 public:
  Recorder(lua_State* state, Frozen frozen, std::size_t max_bytes, value::Packer& out)
      : state_(state), frozen_(frozen), max_bytes_(max_bytes), out_(out) {}

  /// Copies the value on top of the stack. After a failure the stack holds more than it did.
  bool record_top(int depth) {
    const int type = lua_type(state_, -1);
    const bool is_copied =
        type == LUA_TTABLE ? record_table(depth) : pack_scalar(state_, type, out_);
    return is_copied && out_.size() <= max_bytes_;
  }

 private:
  bool record_table(int depth) {
    if (depth >= value::max_depth) return false;
    if (lua_getmetatable(state_, -1) == 0) return record_entries(depth + 1);
    lua_pop(state_, 1);
    if (frozen_ == Frozen::refuse || !Sandbox::is_frozen(state_, -1)) return false;
    Sandbox::push_contents(state_, -1);
    if (!record_entries(depth + 1)) return false;
    lua_pop(state_, 1);
    return true;
  }

  bool record_entries(int depth) {
    const std::size_t start = out_.size();
    out_.extend(sizeof(Header));
    std::uint32_t strings = 0;
    std::uint32_t integers = 0;
    std::uint64_t highest_offset = 0;  // A key below 1 wraps around to a very high one.
    for (lua_pushnil(state_); lua_next(state_, -2) != 0; lua_pop(state_, 1)) {
      if (lua_type(state_, -2) == LUA_TSTRING) {
        out_.string(string_at(state_, -2));
        ++strings;
      } else {
        if (lua_isinteger(state_, -2) == 0) return false;
        const lua_Integer key = lua_tointeger(state_, -2);
        out_.integer(key);
        highest_offset = std::max(highest_offset, static_cast<std::uint64_t>(key) - 1);
        ++integers;
      }
      if (!record_top(depth)) return false;
    }
    const Header header{.bytes = static_cast<std::uint32_t>(out_.size() - start),
                        .count = strings + integers,
                        .is_list = strings == 0 && (integers == 0 || highest_offset < integers),
                        .has_both_sorts_of_key = strings > 0 && integers > 0};
    std::memcpy(out_.data() + start, &header, sizeof header);
    return true;
  }

  lua_State* state_;
  Frozen frozen_;
  std::size_t max_bytes_;
  value::Packer& out_;
};

/// The slow walk, in the order of the keys, which throws at the first thing that is wrong.
class FaultFinder {
 public:
  FaultFinder(lua_State* state, const Naming& name, Frozen frozen, std::size_t max_bytes)
      : state_(state), name_(name), frozen_(frozen), max_bytes_(max_bytes) {}

  /// Pops the value. It gives up once the tape would surely be too long.
  void search_top() {
    const bool is_table = lua_istable(state_, -1);
    if (is_table && frozen_ == Frozen::copy && Sandbox::is_frozen(state_, -1)) {
      Sandbox::push_contents(state_, -1);
      lua_remove(state_, -2);
    } else {
      expect_plain(state_, -1, [this] { return path(keys_.size()); });
    }
    if (is_table) search_table();
    lua_pop(state_, 1);
  }

 private:
  std::string path(std::size_t steps) const {
    return path_of(name_(), std::span(keys_).first(steps));
  }

  void search_table() {
    const std::size_t depth = keys_.size();
    const void* address = lua_topointer(state_, -1);
    if (const auto outer = std::ranges::find(tables_, address); outer != tables_.end()) {
      throw BadValue(path(depth) + " is " + path(outer - tables_.begin()) +
                     " again: a table that contains itself cannot be sent");
    }
    if (depth >= value::max_depth) throw_too_deep(path(depth), value::max_depth);
    const std::vector<Key> keys = sorted_keys(state_, -1, [&] { return path(depth); });
    least_bytes_ += sizeof(Header) + 2 * keys.size();
    tables_.push_back(address);
    for (const Key& key : keys) {
      if (least_bytes_ > max_bytes_) break;
      if (const auto* text = std::get_if<std::string_view>(&key)) least_bytes_ += text->size();
      keys_.push_back(key);
      push_key(state_, key);
      lua_rawget(state_, -2);
      search_top();
      keys_.pop_back();
    }
    tables_.pop_back();
  }

  lua_State* state_;
  const Naming& name_;
  Frozen frozen_;
  std::size_t max_bytes_;
  std::size_t least_bytes_ = 0;
  std::vector<Key> keys_;
  std::vector<const void*> tables_;
};

}  // namespace

bool record(lua_State* state, int index, const Naming& name, Frozen frozen, std::size_t max_bytes,
            value::Packer& out) {
  max_bytes = std::min<std::size_t>(max_bytes, INT32_MAX);
  const int top = lua_gettop(state);
  reserve_stack(state, stack_for_a_walk);
  out.clear();
  lua_pushvalue(state, index);
  const bool is_recorded = Recorder(state, frozen, max_bytes, out).record_top(0);
  lua_settop(state, top);
  if (is_recorded) return true;
  restoring_stack(state, [&] {
    lua_pushvalue(state, index);
    FaultFinder(state, name, frozen, max_bytes).search_top();
  });
  return false;
}

std::size_t Item::size_of_long_scalar(const std::uint8_t* first) {
  const std::uint8_t tag = *first;
  if (tag < 0xca) return 1;
  if (tag < 0xcc) return tag == 0xca ? 5 : 9;
  if (tag < 0xd4) return 1 + (1U << (tag & 3));
  const std::size_t width = 1U << (tag - 0xd9);
  std::size_t length = 0;
  for (std::size_t i = 1; i <= width; ++i) length = length << 8 | first[i];
  return 1 + width + length;
}

}  // namespace troupe::lua::tape
