#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "content/maps/element.hpp"

namespace troupe::content {

/// Returns the `count` tile ids of `block`, row by row from the top. `block` is the layer itself or
/// one of its chunks. Encoded tiles are decoded into `buffer`, and decoding stops soon after
/// `count`, however large the data claims to be. Throws InvalidContent.
std::span<const std::uint32_t> tiles_of(const Element& layer, const Element& block,
                                        std::size_t count, std::vector<std::uint32_t>& buffer);

/// The bits of a placed tile's id that flip it.
inline constexpr std::uint32_t flipped_horizontally = 0x8000'0000;
inline constexpr std::uint32_t flipped_vertically = 0x4000'0000;
inline constexpr std::uint32_t flipped_diagonally = 0x2000'0000;

/// A tile id without the bits that flip and turn it.
constexpr std::uint32_t without_flags(std::uint32_t tile) {
  return tile & 0x0fff'ffff;
}

}  // namespace troupe::content
