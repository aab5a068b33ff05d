#pragma once

#include <cstdint>
#include <stdexcept>

namespace troupe {

enum class ObjectType : std::uint8_t { none, player, monster, projectile, battle_operator };

/// 32 bits: [unused 1][type 7][serial 24].
enum class ObjectId : std::uint32_t { none };

inline constexpr int serial_bits = 24;
inline constexpr std::uint32_t max_serial = (1U << serial_bits) - 1;

constexpr std::uint32_t bits_of(ObjectId id) {
  return static_cast<std::uint32_t>(id);
}

constexpr ObjectId make_id(ObjectType type, std::uint32_t serial) {
  return ObjectId{static_cast<std::uint32_t>(type) << serial_bits | (serial & max_serial)};
}

constexpr ObjectType type_of(ObjectId id) {
  return static_cast<ObjectType>(bits_of(id) >> serial_bits & 0x7f);
}

constexpr std::uint32_t serial_of(ObjectId id) {
  return bits_of(id) & max_serial;
}

/// Hands out the serials 1 to max_serial in turn, then wraps.
struct IdAllocator {
  std::uint32_t last_serial = 0;

  /// The next id for which `is_live(id)` is false. Throws if there is none.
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
