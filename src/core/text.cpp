#include "core/text.hpp"

#include <boost/locale/utf.hpp>

namespace troupe {

bool is_plain_line(std::string_view text, std::size_t max_bytes) {
  namespace utf = boost::locale::utf;
  if (text.empty() || text.size() > max_bytes) return false;
  for (const auto* next = text.begin(); next != text.end();) {
    const utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
    const bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    if (is_control || !utf::is_valid_codepoint(character)) return false;
  }
  return true;
}

}  // namespace troupe
