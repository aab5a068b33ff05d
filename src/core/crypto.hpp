#pragma once

#include <cstddef>
#include <string>

#include "troupe/core.hpp"

namespace troupe {

/// Writes each byte as two lower-case hexadecimal digits.
std::string hex_of(ByteSpan bytes);

/// The SHA-256 of the bytes, in hexadecimal.
std::string hash_of(ByteSpan bytes);

/// Bytes that nobody can predict. A room's rules must never use them.
Bytes secure_random_bytes(std::size_t count);

}  // namespace troupe
