#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline ByteSpan bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes copy_of(ByteSpan bytes) {
  return {bytes.begin(), bytes.end()};
}

inline void append(Bytes& to, ByteSpan more) {
  to.insert(to.end(), more.begin(), more.end());
}

std::string hex_of(ByteSpan bytes);

/// SHA-256, in hexadecimal.
std::string hash_of(ByteSpan bytes);

/// Bytes that nobody can predict. Rules never use these.
Bytes secure_random_bytes(std::size_t count);

}  // namespace troupe
