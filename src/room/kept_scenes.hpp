#pragma once

#include <algorithm>
#include <variant>
#include <vector>

#include "room/encoded_scene.hpp"

namespace troupe::room {

/// The last few scenes that were sent over one connection. Both ends add the same scenes in the
/// same order, so the sender knows which ones the receiver has. The sender needs no `Body`.
template <class Body = std::monostate>
class KeptScenes {
 public:
  struct Entry {
    SceneId id = 0;
    [[no_unique_address]] Body body;
  };

  explicit KeptScenes(std::size_t capacity) : capacity_(capacity) {}

  /// Null if the scene is not kept.
  const Body* find(SceneId id) const {
    const auto found = std::ranges::find(entries_, id, &Entry::id);
    return found == entries_.end() ? nullptr : &found->body;
  }

  /// If the list is full, this drops the oldest scene.
  void keep(SceneId id, Body body = {}) {
    if (entries_.size() == capacity_) entries_.erase(entries_.begin());
    entries_.push_back({id, std::move(body)});
  }

  void clear() { entries_.clear(); }

  /// Oldest first.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::size_t capacity_;
  std::vector<Entry> entries_;
};

}  // namespace troupe::room
