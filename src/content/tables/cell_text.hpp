#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "troupe/content.hpp"

namespace troupe::content {

enum class Unit : std::uint8_t { none, ticks, ms, s };

std::string_view name_of(Unit unit);

/// The text of one cell, never empty. Each reading throws a Mistake that shows the text.
struct CellText {
  std::string_view text;
  char separator = ',';  ///< Of its file. With any other, a comma may be a decimal mark.
  Unit unit = Unit::none;

  double number(double least, double most) const;
  std::int64_t whole(std::int64_t least, std::int64_t most) const;
  Duration duration() const;
  bool flag() const;
  std::string name() const;

  /// The position of the text, in any letter case, among `words`.
  std::size_t keyword(const std::vector<std::string>& words) const;

  /// The parts of a list such as `1 2 3` or `1, 2, 3`.
  std::vector<CellText> items() const;

  Amounts amounts() const;                        ///< `exp:100 gold:500`
  grid::Cell cell() const;                        ///< `3 -4`
  std::vector<grid::Area> areas() const;          ///< `3 -4 | 0 0 to 5 5`
  std::vector<std::vector<Point>> paths() const;  ///< `0 1 > 8 1 | 0 3 > 8 3`

  /// Throws a Mistake: the text, then `what`.
  [[noreturn]] void reject(std::string_view what) const;
};

}  // namespace troupe::content
