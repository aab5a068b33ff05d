#pragma once

#include <optional>
#include <string_view>

#include "content/maps/map_file.hpp"

namespace troupe::content {

/// How a designer has marked a layer, object, tile or tileset: true for a wall, false for not a
/// wall, and empty if there is no mark.
using WallMark = std::optional<bool>;

/// Reads the marks of one map.
class WallMarks {
 public:
  WallMarks(const WallNames& names, Notes& notes) : names_(names), notes_(notes) {}

  /// The mark in a class or a layer's name. A wall word after "no", "non", "not" or "un" gives
  /// false.
  WallMark in_name(std::string_view name) const;

  /// The mark in the wall properties. It is true if any of them is true. A property that is neither
  /// true nor false gets a note.
  WallMark in_properties(const FileLocation& location, const Properties& properties) const;

 private:
  const WallNames& names_;
  Notes& notes_;
};

/// The first mark that is set.
inline WallMark first_mark(std::initializer_list<WallMark> marks) {
  for (const WallMark mark : marks) {
    if (mark) return mark;
  }
  return std::nullopt;
}

}  // namespace troupe::content
