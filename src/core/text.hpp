#pragma once

#include <cstddef>
#include <string_view>

namespace troupe {

inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::size_t max_chat_bytes = 512;

/// Whether the text is valid UTF-8 of 1 to `max_bytes` bytes, and has no control characters.
bool is_plain_line(std::string_view text, std::size_t max_bytes);

}  // namespace troupe
