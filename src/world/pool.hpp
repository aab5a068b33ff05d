#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "troupe/world.hpp"

namespace troupe::world {

/// Holds objects by handle. It gives out the lowest free handle, because small numbers pack best in
/// frames. A released object stays readable and its handle stays unused until recycle(), so a
/// handle means one object for a whole tick.
template <class Object>
class Pool {
 public:
  Object& operator[](Handle handle) { return slots_[handle]; }
  const Object& operator[](Handle handle) const { return slots_[handle]; }

  void reserve(std::size_t objects) { slots_.reserve(objects + 1); }

  bool is_full() const {
    return free_.empty() && slots_.size() > std::numeric_limits<Handle>::max();
  }

  /// The pool must not be full. This invalidates references to the other objects.
  Object& add(Object object) {
    if (free_.empty()) return put(slots_.size(), std::move(object));
    std::ranges::pop_heap(free_, std::greater{});
    const Handle handle = free_.back();
    free_.pop_back();
    return put(handle, std::move(object));
  }

  /// Adds an object with a given handle, to restore a pool. Call find_free() after the last one.
  Object& put(Handle handle, Object object) {
    if (handle >= slots_.size()) slots_.resize(handle + 1);
    object.handle = handle;
    return slots_[handle] = std::move(object);
  }

  void find_free() {
    for (std::size_t handle = 1; handle < slots_.size(); ++handle) {
      if (slots_[handle].handle == 0) free_.push_back(handle);
    }
  }

  void release(Handle handle) { released_.push_back(handle); }

  void recycle() {
    for (const Handle handle : released_) {
      free_.push_back(handle);
      std::ranges::push_heap(free_, std::greater{});
    }
    released_.clear();
  }

  bool has_slot(Handle handle) const { return handle < slots_.size(); }

 private:
  std::vector<Object> slots_ = std::vector<Object>(1);
  std::vector<Handle> free_;  ///< A heap with the lowest on top.
  std::vector<Handle> released_;
};

}  // namespace troupe::world
