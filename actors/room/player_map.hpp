#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::actors {

/// A map from players to values that is quick to iterate, because the values lie in one array, in
/// no particular order. Finding, adding and removing take constant time. Adding and removing
/// invalidate pointers to the values.
template <class Value>
class PlayerMap {
 public:
  /// Null if the player has none.
  Value* find(ObjectId player) {
    const auto found = indices_.find(player);
    return found == indices_.end() ? nullptr : &entries_[found->second].second;
  }

  void set(ObjectId player, Value value) {
    const auto [index, is_new] = indices_.try_emplace(player, entries_.size());
    if (is_new) entries_.emplace_back().first = player;
    entries_[index->second].second = std::move(value);
  }

  /// The player must have a value.
  void erase(ObjectId player) {
    const std::uint32_t index = indices_.at(player);
    std::swap(entries_[index], entries_.back());
    indices_[entries_[index].first] = index;
    entries_.pop_back();
    indices_.erase(player);
  }

  void clear() {
    entries_.clear();
    indices_.clear();
  }

  void shrink_to_fit() {
    entries_.shrink_to_fit();
    indices_.rehash(0);
  }

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }

 private:
  std::vector<std::pair<ObjectId, Value>> entries_;
  boost::unordered_flat_map<ObjectId, std::uint32_t> indices_;
};

}  // namespace troupe::actors
