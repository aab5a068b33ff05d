#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::content {

/// Removes white space from both ends, including no-break and ideographic spaces and a byte order
/// mark.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);

/// Splits the text at each of `separators`, trims the parts, and drops the empty ones. A space
/// among the separators stands for every kind of space.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Removes the first line and its end (LF, CRLF or CR) from `text`, and returns the line.
std::string_view take_line(std::string_view& text);

/// Parses the whole text as a finite number.
std::optional<double> number_from(std::string_view text);

/// Prepares a user's text for a message: it is quoted, escaped, and cut after `shown` bytes.
std::string in_quotes(std::string_view text, std::size_t shown = 80);

/// The edit distance: how many letters must be added, dropped, changed or swapped to turn `a` into
/// `b`.
std::size_t typos_between(std::string_view a, std::string_view b);

}  // namespace troupe::content
