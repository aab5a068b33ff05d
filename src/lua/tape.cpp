#include "lua/tape.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "lua/raw_table.hpp"
#include "lua/sandbox.hpp"
#include "lua/sandbox/frozen.hpp"

namespace troupe::lua::tape {
namespace {

/// Each level of nesting puts a table, its contents, a key and a value on the stack.
constexpr int stack_for_a_walk = 4 * value::max_depth + LUA_MINSTACK;

/// Writes a tape as fast as possible. It notices a bad value, but cannot say what or where it is.
class Recorder {
 public:
  Recorder(Frozen frozen, std::size_t max_bytes, value::Packer& out)
      : frozen_(frozen), max_bytes_(max_bytes), out_(out) {}

  [[gnu::noinline]] bool record_table(const raw::Table& table, int depth) {
    if (depth >= value::max_depth) return false;
    if (table.metatable == nullptr) return record_entries(table, depth + 1);
    const raw::Table* contents = frozen_ == Frozen::copy ? frozen_contents_of(table) : nullptr;
    return contents != nullptr && record_entries(*contents, depth + 1);
  }

 private:
  /// Most strings are short field names, which fit into one 8-byte word together with their tag. It
  /// is safe to load that word, because Lua's own header lies just before the text.
  [[gnu::always_inline]] void record_string(std::string_view text) {
    if (text.size() >= word_bytes) return out_.string(text);
    const std::uint64_t letters = word_ending(bytes_of(text)) >> (56 - 8 * text.size());
    const std::uint64_t tagged = (letters & ~std::uint64_t{0xff}) | 0xa0 | text.size();
    boost::endian::store_little_u64(out_.extend(1 + text.size(), word_bytes), tagged);
  }

  [[gnu::always_inline]] bool record_value(const raw::Slot& slot, int depth) {
    if (slot.tag == raw::Tag::integer) {
      out_.integer(slot.as.integer);
    } else if (slot.tag == raw::Tag::table) {
      return record_table(*slot.as.table, depth);
    } else if (slot.is_string()) {
      record_string(slot.text());
    } else if (slot.tag == raw::Tag::real) {
      out_.real(slot.as.real);
    } else if (slot.tag == raw::Tag::is_true || slot.tag == raw::Tag::is_false) {
      out_.boolean(slot.tag == raw::Tag::is_true);
    } else {
      return false;
    }
    return true;
  }

  [[gnu::flatten]] bool record_entries(const raw::Table& table, int depth) {
    const std::size_t start = out_.size();
    out_.extend(sizeof(Header));
    std::uint32_t strings = 0;
    std::uint32_t integers = 0;
    std::uint64_t highest_offset = 0;  // A key below 1 wraps around to a very high one.
    const bool is_whole = table.all_entries([&](const raw::Slot& key, const raw::Slot& value) {
      if (key.tag == raw::Tag::integer) {
        out_.integer(key.as.integer);
        highest_offset = std::max(highest_offset, static_cast<std::uint64_t>(key.as.integer) - 1);
        ++integers;
      } else if (key.is_string()) {
        record_string(key.text());
        ++strings;
      } else {
        return false;
      }
      return record_value(value, depth) && out_.size() <= max_bytes_;
    });
    const Header header{.bytes = static_cast<std::uint32_t>(out_.size() - start),
                        .count = strings + integers,
                        .is_list = strings == 0 && (integers == 0 || highest_offset < integers),
                        .has_mixed_keys = strings > 0 && integers > 0};
    std::memcpy(out_.data() + start, &header, sizeof header);
    return is_whole;
  }

  Frozen frozen_;
  std::size_t max_bytes_;
  value::Packer& out_;
};

/// Explains why Recorder failed. It visits the keys in order, so that every node reports the same
/// error, and throws at the first bad value.
class ErrorFinder {
 public:
  ErrorFinder(lua_State* state, const LazyPath& name, Frozen frozen, std::size_t max_bytes)
      : state_(state), name_(name), frozen_(frozen), max_bytes_(max_bytes) {}

  /// Searches the value on top of the stack, and pops it. It stops early once it is certain that
  /// the tape would be too long.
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
  const LazyPath& name_;
  Frozen frozen_;
  std::size_t max_bytes_;
  std::size_t least_bytes_ = 0;
  std::vector<Key> keys_;
  std::vector<const void*> tables_;
};

}  // namespace

bool record(lua_State* state, int index, const LazyPath& name, Frozen frozen, std::size_t max_bytes,
            value::Packer& out) {
  max_bytes = std::min<std::size_t>(max_bytes, INT32_MAX);
  raw::check_layout();
  out.clear();
  const bool is_recorded =
      lua_istable(state, index)
          ? Recorder(frozen, max_bytes, out).record_table(raw::table_at(state, index), 0)
          : pack_scalar(state, index, out);
  if (is_recorded && out.size() <= max_bytes) return true;
  reserve_stack(state, stack_for_a_walk);
  restoring_stack(state, [&] {
    lua_pushvalue(state, index);
    ErrorFinder(state, name, frozen, max_bytes).search_top();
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
