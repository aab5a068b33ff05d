// An image is a version byte followed by MessagePack: first a list of the roots, and then one list
// or map for each table. Tables are numbered from 0 in the order of their first use as a value, and
// are written in that order. A value that is a table is written as nil at its first use, and
// afterwards as a list that holds its number. So neither saving nor restoring needs recursion.

#include "lua/image.hpp"

#include <algorithm>
#include <unordered_map>

#include "lua/walk.hpp"

namespace troupe::lua {
namespace {

constexpr std::uint8_t image_version = 1;

constexpr int spare_image_slots = 8;

/// Writes an image. The stack holds the tables that it has found, in the order of their numbers.
class ImageWriter {
 public:
  ImageWriter(lua_State* state, std::span<const ImageRoot> roots, std::size_t max_bytes)
      : state_(state), roots_(roots), max_bytes_(max_bytes), base_(lua_gettop(state)) {}

  Bytes write() {
    reserve_stack(state_, spare_image_slots);
    *out_.extend(1) = image_version;
    out_.list(roots_.size());
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      const int index = roots_[i].index;
      const bool is_from_top = index < 0 && index > LUA_REGISTRYINDEX;
      lua_pushvalue(state_, is_from_top ? base_ + 1 + index : index);
      if (!lua_istable(state_, -1)) throw BadValue(roots_[i].name + " is not a table");
      write_top({.root = i});
    }
    for (std::size_t number = 0; number < tables_.size(); ++number) write_table(number);
    lua_settop(state_, base_);
    return copy_of(out_.bytes());
  }

 private:
  /// Where a value was found. A root has the depth 0, and no parent or key.
  struct Position {
    std::size_t root = 0;
    int depth = 0;
    std::size_t parent = 0;
    Key key;
  };

  std::string path_to(const Position& position) const {
    std::vector<Key> keys;
    for (const Position* at = &position; at->depth > 0; at = &tables_[at->parent])
      keys.push_back(at->key);
    std::ranges::reverse(keys);
    return path_of(roots_[position.root].name, keys);
  }

  void write_table(std::size_t number) {
    const Position position = tables_[number];
    const int table = base_ + 1 + static_cast<int>(number);
    const std::vector<Key> keys = sorted_keys(state_, table, [&] { return path_to(position); });
    const bool is_list = keys.empty() || (keys.front() == Key{std::int64_t{1}} &&
                                          keys.back() == Key{std::int64_t{std::ssize(keys)}});
    if (is_list) {
      out_.list(keys.size());
    } else {
      out_.map(keys.size());
    }
    check_size(position);
    for (const Key& key : keys) {
      if (!is_list) out_.key(key);
      push_key(state_, key);
      lua_rawget(state_, table);
      write_top({position.root, position.depth + 1, number, key});
      check_size(position);
    }
  }

  void check_size(const Position& position) const {
    if (out_.size() > max_bytes_) throw_too_large(roots_[position.root].name, max_bytes_);
  }

  /// Writes the value on top of the stack and pops it. A new table stays there, to be written
  /// later.
  void write_top(const Position& position) {
    if (pack_scalar(state_, -1, out_)) return lua_pop(state_, 1);
    expect_plain(state_, -1, [&] { return path_to(position); });
    const auto [known, is_new] = numbers_.try_emplace(lua_topointer(state_, -1), tables_.size());
    if (!is_new) {
      out_.list(1);
      out_.integer(static_cast<std::int64_t>(known->second));
      return lua_pop(state_, 1);
    }
    if (position.depth >= max_image_depth) throw_too_deep(path_to(position), max_image_depth);
    if (tables_.size() == max_image_tables) {
      throw BadValue(roots_[position.root].name + " has too many tables");
    }
    out_.nil();
    tables_.push_back(position);
    reserve_stack(state_, spare_image_slots);
  }

  lua_State* state_;
  std::span<const ImageRoot> roots_;
  std::size_t max_bytes_;
  int base_;
  value::Packer out_;
  std::vector<Position> tables_;
  std::unordered_map<const void*, std::size_t> numbers_;
};

/// Reads an image. The stack holds the roots, and above them the tables in the order of their
/// numbers.
class ImageReader {
 public:
  ImageReader(lua_State* state, ByteSpan body) : state_(state), in_(body) {}

  int read() {
    const value::Token roots = in_.next();
    if (roots.type != Type::list || roots.integer > std::int64_t{max_image_tables}) fail();
    const auto count = static_cast<int>(roots.integer);
    reserve_stack(state_, count + spare_image_slots);
    base_ = lua_gettop(state_) + count;
    lua_settop(state_, base_);
    for (int i = 1; i <= count; ++i) {
      push_next();
      if (!lua_istable(state_, -1)) fail();
      lua_replace(state_, base_ - count + i);
    }
    for (int number = 0; number < tables_; ++number) fill(base_ + 1 + number);
    in_.expect_end();
    lua_settop(state_, base_);
    return count;
  }

 private:
  using Type = value::Token::Type;

  [[noreturn]] static void fail() { throw BadValue("its tables do not fit together"); }

  void fill(int table) {
    const value::Token head = in_.next();
    if (!head.is_table()) fail();
    for (std::int64_t i = 1; i <= head.integer; ++i) {
      const Key key = head.type == Type::list ? Key{i} : in_.next_key();
      push_next();
      push_key(state_, key);
      lua_insert(state_, -2);
      lua_rawset(state_, table);
    }
  }

  void push_next() {
    const value::Token token = in_.next();
    if (token.type == Type::nil) {
      if (++tables_ > static_cast<int>(max_image_tables)) fail();
      reserve_stack(state_, spare_image_slots);
      lua_newtable(state_);
      lua_pushvalue(state_, -1);
    } else if (token.is_table()) {
      if (token.type != Type::list || token.integer != 1) fail();
      const value::Token number = in_.next();
      if (number.type != Type::integer || number.integer < 0 || number.integer >= tables_) fail();
      lua_pushvalue(state_, base_ + 1 + static_cast<int>(number.integer));
    } else {
      push_scalar(state_, token);
    }
  }

  lua_State* state_;
  value::Unpacker in_;
  int base_ = 0;
  int tables_ = 0;
};

}  // namespace

Bytes save_image(lua_State* state, std::span<const ImageRoot> roots, std::size_t max_bytes) {
  return restoring_stack(state, [&] { return ImageWriter(state, roots, max_bytes).write(); });
}

int restore_image(lua_State* state, ByteSpan image) {
  try {
    if (image.empty() || image[0] != image_version) throw BadValue("its version is unknown");
    return restoring_stack(state, [&] { return ImageReader(state, image.subspan(1)).read(); });
  } catch (const BadValue& error) {
    throw BadValue(std::string("the saved state is damaged: ") + error.what());
  }
}

}  // namespace troupe::lua
