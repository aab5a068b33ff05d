#include "content/maps/wall_marks.hpp"

#include <algorithm>
#include <array>

#include "content/maps/element.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

// Whether the last word is a negation. It is in "no-", "NON_" and "GroundNo", but not in "casino ".
bool ends_in_negation(std::string_view text) {
  constexpr std::array<std::string_view, 4> negations{"no", "non", "not", "un"};
  const auto is_lower_case = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  text = text.substr(0, text.find_last_not_of(" _-") + 1);
  return std::ranges::any_of(negations, [&](std::string_view word) {
    if (text.size() < word.size()) return false;
    const std::size_t start = text.size() - word.size();
    if (lower_case(text.substr(start)) != word) return false;
    if (start == 0) return true;
    return is_lower_case(text[start - 1]) ? is_capital(text[start]) : !is_capital(text[start - 1]);
  });
}

bool is_false(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  return word == "false" || word == "no" || word == "0";
}

}  // namespace

WallMark WallMarks::in_name(std::string_view name) const {
  const std::string lower = lower_case(name);
  WallMark mark;
  for (const std::string& word : names_.words) {
    const std::size_t start = lower.find(word);
    if (start == std::string::npos) continue;
    if (!ends_in_negation(name.substr(0, start))) return true;
    mark = false;
  }
  return mark;
}

WallMark WallMarks::in_properties(const FileLocation& location,
                                  const Properties& properties) const {
  WallMark mark;
  for (const std::string& name : names_.properties) {
    const auto found = properties.find(name);
    if (found == properties.end()) continue;
    if (is_true(found->second)) return true;
    if (is_false(found->second)) {
      mark = false;
    } else {
      notes_.add(location, name,
                 in_quotes(found->second) + " is neither true nor false, and is ignored");
    }
  }
  return mark;
}

}  // namespace troupe::content
