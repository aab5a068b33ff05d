#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::content {

/// Without the spaces around it, including the no-break and ideographic ones and a byte order mark.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);

/// The parts between any of `separators`, trimmed. Empty parts are left out. A space among the
/// separators stands for every kind of space.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Removes the first line and its end (LF, CRLF or CR) from `text`, and returns the line.
std::string_view take_line(std::string_view& text);

/// The finite number that all of `text` spells.
std::optional<double> number_from(std::string_view text);

/// Someone's text as a message shows it: quoted, escaped and cut short.
std::string in_quotes(std::string_view text, std::size_t shown = 80);

/// How many letters must be added, dropped, changed or swapped to turn one word into the other.
std::size_t typos_between(std::string_view a, std::string_view b);

}  // namespace troupe::content
