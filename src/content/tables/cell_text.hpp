#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "troupe/content.hpp"

namespace troupe::content {

/// The unit at the end of a duration's heading, as in `cooldown_ms`.
enum class Unit : std::uint8_t { none, ticks, ms, s };

std::string_view name_of(Unit unit);

/// The text of one cell of a table, which is never empty. Each method parses it as one type, and
/// throws a ParseError that shows the text if it is not valid.
struct CellText {
  std::string_view text;
  /// The separator of the cell's file. If it is not a comma, a comma may be a decimal mark.
  char separator = ',';
  Unit unit = Unit::none;

  double number(double min, double max) const;
  std::int64_t whole(std::int64_t min, std::int64_t max) const;
  Duration duration() const;
  bool flag() const;
  std::string name() const;

  /// Returns the index of the text among `words`, ignoring letter case.
  std::size_t keyword(const std::vector<std::string>& words) const;

  /// The parts of a list such as `1 2 3` or `1, 2, 3`.
  std::vector<CellText> items() const;

  Amounts amounts() const;                        ///< `exp:100 gold:500`
  grid::Cell cell() const;                        ///< `3 -4`
  std::vector<grid::Area> areas() const;          ///< `3 -4 | 0 0 to 5 5`
  std::vector<std::vector<Point>> paths() const;  ///< `0 1 > 8 1 | 0 3 > 8 3`

  /// Throws a ParseError whose message is the quoted text followed by `what`.
  [[noreturn]] void reject(std::string_view what) const;
};

}  // namespace troupe::content
