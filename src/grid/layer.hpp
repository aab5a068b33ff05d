#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "grid/cell.hpp"

namespace troupe::grid {

/// A number for each cell of an area, 0 until set. Only the parts that were set take memory, so a
/// few creatures on a huge map cost little.
template <class Number>
class Layer {
 public:
  explicit Layer(Area bounds)
      : bounds_(bounds),
        pages_across_(pages_along(bounds.width())),
        page_starts_(pages_across_ * pages_along(bounds.height())),
        numbers_(page_size) {}

  /// 0 outside the bounds.
  Number at(Cell cell) const {
    return bounds_.contains(cell) ? numbers_[page_starts_[page_of(cell)] + offset_of(cell)] : 0;
  }

  void set(Cell cell, Number number) {
    std::uint32_t& start = page_starts_[page_of(cell)];
    if (start == 0) {
      start = numbers_.size();
      // Doubling would overshoot the whole area.
      const std::size_t whole = (page_starts_.size() + 1) * page_size;
      if (start == numbers_.capacity()) numbers_.reserve(std::min<std::size_t>(start * 2, whole));
      numbers_.resize(start + page_size);
    }
    numbers_[start + offset_of(cell)] = number;
  }

 private:
  static constexpr std::size_t side = 16;
  static constexpr std::size_t page_size = side * side;

  static std::size_t pages_along(int cells) { return (cells + side - 1) / side; }

  std::size_t page_of(Cell cell) const {
    return (cell.y - bounds_.min.y) / side * pages_across_ + (cell.x - bounds_.min.x) / side;
  }

  std::size_t offset_of(Cell cell) const {
    return (cell.y - bounds_.min.y) % side * side + (cell.x - bounds_.min.x) % side;
  }

  Area bounds_;
  std::size_t pages_across_;
  std::vector<std::uint32_t> page_starts_;  ///< Untouched pages share the first, which stays 0.
  std::vector<Number> numbers_;
};

}  // namespace troupe::grid
