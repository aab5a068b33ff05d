#pragma once

#include <capnp/common.h>

#include <cstddef>
#include <cstdint>

namespace troupe::room {

/// The size of the buffer that pack_words() needs. A word packs to at most ten bytes, and the
/// packer may write up to ten bytes past the end of its result.
constexpr std::size_t max_packed_bytes(std::size_t words) {
  return (words + 1) * 10;
}

/// Writes exactly the bytes that Cap'n Proto's packing gives, and returns their end. `out` must
/// have room for max_packed_bytes(). Parts that are packed separately can be joined, and then
/// unpack as one.
std::uint8_t* pack_words(kj::ArrayPtr<const capnp::word> words, std::uint8_t* out);

}  // namespace troupe::room
