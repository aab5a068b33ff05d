#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lua/image.hpp"
#include "lua/raw_table.hpp"
#include "lua/walk.hpp"

namespace troupe::lua {
namespace {

/// The quick part of check_saveable(). It visits each table once, breadth first as an image does,
/// but takes the keys in any order. It notices a bad value, but cannot say what or where it is. It
/// reuses its memory between calls.
class SizeChecker {
 public:
  [[gnu::flatten]] std::optional<std::size_t> measure(const raw::Table& root, std::size_t max_bytes,
                                                      const raw::Table* checked) {
    tables_.clear();
    if (checked != nullptr) leave_out_tables_of(*checked);
    std::size_t next = tables_.size();
    add_if_new(&root);
    std::size_t size = table_overhead;
    const auto add_entry = [&](const raw::Slot& key, const raw::Slot& value) {
      if (key.tag != raw::Tag::integer && !key.is_string()) return false;
      const std::size_t value_size = size_of(value);
      size += size_of(key) + value_size;
      if (value.tag == raw::Tag::table) add_if_new(value.as.table);
      return value_size > 0;
    };
    for (int depth = 0; next < tables_.size(); ++depth) {
      if (depth == max_image_depth) return std::nullopt;
      for (const std::size_t end = tables_.size(); next < end; ++next) {
        // A large room's tables are not all in the cache.
        if (next + 6 < tables_.size()) tables_[next + 6]->prefetch_entries();
        const raw::Table& table = *tables_[next];
        if (table.metatable != nullptr || !table.all_entries(add_entry)) return std::nullopt;
        if (size > max_bytes || tables_.size() > max_image_tables) return std::nullopt;
      }
    }
    return size;
  }

 private:
  /// Marks the tables that `checked` holds directly as visited. That is worthwhile only if they are
  /// few, as the top-level collections of a game's state usually are.
  void leave_out_tables_of(const raw::Table& checked) {
    const bool are_few = checked.all_entries([&](const raw::Slot&, const raw::Slot& value) {
      if (value.tag == raw::Tag::table) add_if_new(value.as.table);
      return tables_.size() < few;
    });
    if (!are_few) tables_.clear();
  }

  [[gnu::noinline]] void add_if_new(const raw::Table* table) {
    if (!is_new(table)) return;
    __builtin_prefetch(table);
    tables_.push_back(table);
  }

  /// Returns 0 for a value that cannot be saved.
  [[gnu::always_inline]] static std::size_t size_of(const raw::Slot& slot) {
    using value::Packer;
    if (slot.tag == raw::Tag::integer) return Packer::size_of_integer(slot.as.integer);
    if (slot.is_string()) return Packer::size_of_string(slot.text().size());
    if (slot.tag == raw::Tag::table) return table_overhead;
    if (slot.tag == raw::Tag::real) return Packer::size_of_real(slot.as.real);
    return slot.tag == raw::Tag::is_true || slot.tag == raw::Tag::is_false ? 1 : 0;
  }

  /// The first few tables are looked up in the vector. Clearing the hash set takes time in
  /// proportion to the most that it has ever held, and a small value should not pay for that.
  bool is_new(const raw::Table* table) {
    if (tables_.size() > few) return known_.insert(table).second;
    if (std::ranges::find(tables_, table) != tables_.end()) return false;
    if (tables_.size() == few) {
      known_.clear();
      known_.insert(tables_.begin(), tables_.end());
      known_.insert(table);
    }
    return true;
  }

  static constexpr std::size_t few = 16;

  std::vector<const raw::Table*> tables_;
  boost::unordered_flat_set<const raw::Table*> known_;
};

}  // namespace

std::size_t check_saveable(lua_State* state, int index, const std::function<std::string()>& name,
                           std::size_t max_bytes, int checked) {
  raw::check_layout();
  thread_local SizeChecker checker;
  if (lua_istable(state, index)) {
    const raw::Table* other = checked != 0 ? &raw::table_at(state, checked) : nullptr;
    if (const auto size = checker.measure(raw::table_at(state, index), max_bytes, other))
      return *size;
  }
  // Something is wrong. save_image() reports it with its path, and in the same way on every node.
  const ImageRoot root{index, name()};
  save_image(state, {&root, 1}, max_bytes);
  throw_too_large(root.name, max_bytes);
}

}  // namespace troupe::lua
