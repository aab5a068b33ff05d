#pragma once

#include <cstdint>
#include <stdexcept>

#include "troupe/core.hpp"

namespace troupe {

/// Gives ids to a room's new objects. Serial numbers run from 1 to max_serial and then start again.
struct IdAllocator {
  std::uint32_t last_serial = 0;

  /// Returns the next id for which `is_live(id)` is false. Throws if there is none.
  template <class IsLive>
  ObjectId allocate(ObjectType type, IsLive is_live) {
    for (std::uint32_t tried = 0; tried < max_serial; ++tried) {
      last_serial = last_serial % max_serial + 1;
      if (const ObjectId id = make_id(type, last_serial); !is_live(id)) return id;
    }
    throw std::length_error("every object id is in use");
  }
};

}  // namespace troupe
