#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::actors {

/// A value for each player, side by side in no particular order. Finding, adding and removing one
/// take no longer in a crowd. Adding and removing move the others.
template <class Value>
class PlayerMap {
 public:
  /// Null if the player has none.
  Value* find(ObjectId player) {
    const auto found = places_.find(player);
    return found == places_.end() ? nullptr : &entries_[found->second].second;
  }

  void set(ObjectId player, Value value) {
    const auto [place, is_new] = places_.try_emplace(player, entries_.size());
    if (is_new) entries_.emplace_back().first = player;
    entries_[place->second].second = std::move(value);
  }

  /// The player must have a value.
  void erase(ObjectId player) {
    const std::uint32_t place = places_.at(player);
    std::swap(entries_[place], entries_.back());
    places_[entries_[place].first] = place;
    entries_.pop_back();
    places_.erase(player);
  }

  void clear() {
    entries_.clear();
    places_.clear();
  }

  void shrink_to_fit() {
    entries_.shrink_to_fit();
    places_.rehash(0);
  }

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }

 private:
  std::vector<std::pair<ObjectId, Value>> entries_;
  boost::unordered_flat_map<ObjectId, std::uint32_t> places_;
};

}  // namespace troupe::actors
