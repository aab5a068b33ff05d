#include "value/utf8.hpp"

#include <boost/locale/utf.hpp>

#include "troupe/value.hpp"

namespace troupe::value {

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

std::string repair_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string repaired;
  for (const auto* first = text.begin(); first != text.end();) {
    const auto* next = first;
    if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) {
      repaired.append(first, next);
      first = next;
    } else {
      repaired += "\uFFFD";
      ++first;
    }
  }
  return repaired;
}

void expect_utf8(std::string_view text) {
  if (!is_utf8(text)) throw BadValue("a string is not UTF-8");
}

}  // namespace troupe::value
