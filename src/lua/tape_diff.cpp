#include "lua/tape_diff.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace troupe::lua::tape {
namespace {

bool is_key_after(const Entry& entry, const Item& table, const Item& key) {
  return entry.value.end() != table.end() && Item(entry.value.end()).has_bytes_of(key);
}

/// Whether `rest` begins with the bytes of `entry`. Both lie within tables, after a header, so
/// word_ending() may read the memory before them.
bool begins_with(ByteSpan rest, ByteSpan entry) {
  if (entry.size() > rest.size()) return false;
  if (entry.size() > word_bytes) return std::memcmp(rest.data(), entry.data(), entry.size()) == 0;
  const std::uint64_t difference = word_ending(rest.first(entry.size())) ^ word_ending(entry);
  return difference >> (8 * (word_bytes - entry.size())) == 0;
}

}  // namespace

std::span<const Change> Differ::compare(Item before, Item after) {
  pairs_.clear();
  changes_.clear();
  add_change({.before = before, .after = after});
  return changes_;
}

/// Returns false if the two values turn out to be equal.
bool Differ::add_change(const Pair& pair) {
  const std::size_t own = changes_.size();
  changes_.push_back({pair.key, pair.after});
  if (!pair.before.is_table() || !pair.after.is_table()) return true;
  const bool is_list = pair.after.header().is_list;
  if (pair.before.header().is_list != is_list) return true;

  const std::size_t first = pairs_.size();
  pair_entries(pair.before, pair.after);
  sort_and_join_pairs(first);
  const bool is_replaced = !is_list && must_replace(pair, first);
  for (std::size_t i = first; !is_replaced && i < pairs_.size(); ++i) {
    const Pair inner = pairs_[i];  // A copy, since the vector may grow.
    if (add_change(inner)) ++changes_[own].inner;
    if (is_list && !inner.after.exists()) break;  // That removes the rest too.
  }
  pairs_.resize(first);
  if (is_replaced || changes_[own].inner > 0) return true;
  changes_.pop_back();
  return false;
}

/// Goes through both tables side by side. Lua seldom reorders a table, so most entries are paired
/// here, and equal ones are dropped at once. sort_and_join_pairs() pairs up the rest.
[[gnu::flatten]] void Differ::pair_entries(Item before, Item after) {
  const std::uint8_t* old_at = before.first_entry();
  const std::uint8_t* new_at = after.first_entry();
  const auto take_old = [&](const Entry& entry) {
    pairs_.push_back({entry.key.as_key(), entry.value, {}});
    old_at = entry.value.end();
  };
  const auto take_new = [&](const Entry& entry) {
    pairs_.push_back({entry.key.as_key(), {}, entry.value});
    new_at = entry.value.end();
  };
  while (old_at != before.end() && new_at != after.end()) {
    const Entry is(new_at);
    if (const ByteSpan entry(new_at, is.value.end()); begins_with({old_at, before.end()}, entry)) {
      old_at += entry.size();
      new_at += entry.size();
      continue;
    }
    const Entry was(old_at);
    if (begins_with({old_at, before.end()}, is.key.bytes())) {
      pairs_.push_back({is.key.as_key(), was.value, is.value});
      old_at = was.value.end();
      new_at = is.value.end();
      continue;
    }
    const bool was_removed = is_key_after(was, before, is.key);
    if (was_removed || !is_key_after(is, after, was.key)) take_old(was);
    if (!was_removed) take_new(is);
  }
  while (old_at != before.end()) take_old(Entry(old_at));
  while (new_at != after.end()) take_new(Entry(new_at));
}

void Differ::sort_and_join_pairs(std::size_t first) {
  if (pairs_.size() - first < 2) return;
  // The pairs are usually almost sorted, which is a slow case for std::sort().
  boost::sort::pdqsort(pairs_.data() + first, pairs_.data() + pairs_.size(),
                       [](const Pair& one, const Pair& other) { return one.key < other.key; });
  std::size_t kept = first;
  for (std::size_t i = first; i < pairs_.size(); ++i) {
    Pair pair = pairs_[i];
    const bool is_half = !pair.before.exists() || !pair.after.exists();
    if (is_half && i + 1 < pairs_.size() && pairs_[i + 1].key == pair.key) {
      const Pair& other = pairs_[++i];
      if (other.before.exists()) pair.before = other.before;
      if (other.after.exists()) pair.after = other.after;
      if (pair.before.has_bytes_of(pair.after)) continue;
    }
    pairs_[kept++] = pair;
  }
  pairs_.resize(kept);
}

/// Whether to send a map whole, and not as changes. A client treats 1 and "1" as the same key. If
/// one of them replaces the other, only the whole map gives the client the right result. If the map
/// now has both, writing it whole is what reports the error.
bool Differ::must_replace(const Pair& table, std::size_t first) const {
  const auto own = std::span(pairs_).subspan(first);
  const auto is_added = [](const Pair& pair) { return !pair.before.exists(); };
  if (std::ranges::none_of(own, is_added)) return false;
  const bool are_changes_mixed = own.front().key.index() != own.back().key.index();
  if (!are_changes_mixed && !table.after.header().has_mixed_keys) return false;

  std::vector<Key> keys;
  for (const Pair& pair : own) {
    if (!pair.after.exists()) keys.push_back(pair.key);
  }
  for (const std::uint8_t* at = table.after.first_entry(); at != table.after.end();) {
    const Entry entry(at);
    keys.push_back(entry.key.as_key());
    at = entry.value.end();
  }
  std::ranges::sort(keys);
  return find_ambiguous_key(keys, std::identity{}).has_value();
}

}  // namespace troupe::lua::tape
