#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lua/image.hpp"
#include "lua/walk.hpp"

namespace troupe::lua {
namespace {

/// Visits each table once, the nearest first as an image does, but with its keys in any order. It
/// only notices that something is wrong.
class Measurer {
 public:
  Measurer(lua_State* state, std::size_t max_bytes) : state_(state), max_bytes_(max_bytes) {}

  /// Leaves the tables on the stack.
  std::optional<std::size_t> measure(int index) {
    reserve_stack(state_, 2 * slots_at_a_time);
    lua_pushvalue(state_, index);
    if (!lua_istable(state_, -1)) return std::nullopt;
    const int first = lua_gettop(state_);
    root_ = lua_topointer(state_, first);
    std::size_t next = 0;
    for (int depth = 0; next < tables_; ++depth) {
      if (depth == max_image_depth) return std::nullopt;
      for (const std::size_t end = tables_; next < end; ++next) {
        if (!measure_table(first + static_cast<int>(next))) return std::nullopt;
      }
    }
    return size_;
  }

 private:
  static constexpr int slots_at_a_time = 16;

  using Addresses = boost::unordered_flat_set<const void*>;

  bool measure_table(int table) {
    if (lua_getmetatable(state_, table) != 0) return false;
    lua_pushnil(state_);
    while (lua_next(state_, table) != 0) {
      if (!measure_key() || !measure_value()) return false;
    }
    return size_ <= max_bytes_ && tables_ <= max_image_tables;
  }

  bool measure_key() {
    if (lua_type(state_, -2) == LUA_TSTRING) {
      size_ += value::Packer::size_of_string(lua_rawlen(state_, -2));
      return true;
    }
    if (lua_isinteger(state_, -2) == 0) return false;
    size_ += value::Packer::size_of_integer(lua_tointeger(state_, -2));
    return true;
  }

  /// Pops the value, or moves it below the key if it is a new table.
  bool measure_value() {
    if (lua_isinteger(state_, -1) != 0) {
      size_ += value::Packer::size_of_integer(lua_tointeger(state_, -1));
      lua_pop(state_, 1);
      return true;
    }
    switch (lua_type(state_, -1)) {
      case LUA_TBOOLEAN:
        size_ += 1;
        break;
      case LUA_TNUMBER:
        size_ += value::Packer::size_of_real(lua_tonumber(state_, -1));
        break;
      case LUA_TSTRING:
        size_ += value::Packer::size_of_string(lua_rawlen(state_, -1));
        break;
      case LUA_TTABLE:
        size_ += table_overhead;
        if (!is_new(lua_topointer(state_, -1))) break;
        lua_insert(state_, -2);
        return ++tables_ % slots_at_a_time != 0 || lua_checkstack(state_, 2 * slots_at_a_time) != 0;
      default:
        return false;
    }
    lua_pop(state_, 1);
    return true;
  }

  bool is_new(const void* table) {
    if (table == root_) return false;
    if (tables_ <= few_.size()) {
      const auto known = std::span(few_).first(tables_ - 1);
      if (std::ranges::find(known, table) != known.end()) return false;
      few_[tables_ - 1] = table;
      return true;
    }
    if (many_ == nullptr) {
      // Clearing takes as long as the largest set so far, which a small value should not pay.
      thread_local Addresses addresses;
      many_ = &addresses;
      many_->clear();
      many_->insert(few_.begin(), few_.end());
    }
    return many_->insert(table).second;
  }

  lua_State* state_;
  std::size_t max_bytes_;
  std::size_t size_ = table_overhead;
  std::size_t tables_ = 1;
  const void* root_ = nullptr;
  std::array<const void*, 16> few_{};
  Addresses* many_ = nullptr;
};

}  // namespace

std::size_t check_saveable(lua_State* state, int index, const std::function<std::string()>& name,
                           std::size_t max_bytes) {
  const int top = lua_gettop(state);
  const std::optional<std::size_t> size = Measurer(state, max_bytes).measure(index);
  lua_settop(state, top);
  if (size) return *size;
  // An image finds the same fault whatever the order of the keys, and knows its path.
  const Root root{index, name()};
  save_image(state, {&root, 1}, max_bytes);
  throw_too_large(root.name, max_bytes);
}

}  // namespace troupe::lua
