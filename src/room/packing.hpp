#pragma once

#include <capnp/common.h>

#include <cstddef>
#include <cstdint>

namespace troupe::room {

/// Packing makes at most ten bytes of a word, and wants as many to spare.
constexpr std::size_t max_packed_bytes(std::size_t words) {
  return (words + 1) * 10;
}

/// Writes the very bytes that Cap'n Proto's packing gives, and returns their end. `out` has room
/// for max_packed_bytes(). What is packed in parts can be joined, and then unpacks as one.
std::uint8_t* pack_words(kj::ArrayPtr<const capnp::word> words, std::uint8_t* out);

}  // namespace troupe::room
