#include "cli/terminal_text.hpp"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <nlohmann/json.hpp>

namespace troupe::cli {
namespace {

namespace utf = boost::locale::utf;

bool is_unsafe_character(utf::code_point character) {
  const auto is_between = [&](utf::code_point first, utf::code_point last) {
    return first <= character && character <= last;
  };
  const bool is_control = character < 0x20 || is_between(0x7f, 0x9f);
  const bool is_line_separator = is_between(0x2028, 0x2029);
  // These are the characters with Unicode's property Bidi_Control.
  const bool is_direction_mark = character == 0x61c || is_between(0x200e, 0x200f) ||
                                 is_between(0x202a, 0x202e) || is_between(0x2066, 0x2069);
  return is_control || is_line_separator || is_direction_mark;
}

std::string escape_all_but(std::string_view kept, std::string_view text) {
  std::string escaped;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const start = next;
    const utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
    if (!utf::is_valid_codepoint(character)) {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
      next = start + 1;
    } else if (is_unsafe_character(character) && kept.find(*start) == std::string_view::npos) {
      escaped += fmt::format("\\u{:04x}", character);
    } else {
      escaped.append(start, next);
    }
  }
  return escaped;
}

}  // namespace

std::string escape_for_terminal(std::string_view text) {
  return escape_all_but("\n\t", text);
}

std::string escape_as_one_line(std::string_view text) {
  return escape_all_but("", text);
}

std::string json_for_terminal(const nlohmann::ordered_json& json, int indent) {
  return escape_for_terminal(
      json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace troupe::cli
