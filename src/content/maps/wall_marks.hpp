#pragma once

#include <optional>
#include <string_view>

#include "content/maps/map_file.hpp"

namespace troupe::content {

/// Whether a designer has marked a layer, object, tile or tileset as a wall (true), as no wall
/// (false), or not at all.
using WallMark = std::optional<bool>;

/// Reads the marks of one map.
class WallMarks {
 public:
  WallMarks(const WallNames& names, Notes& notes) : names_(names), notes_(notes) {}

  /// Of a class or a layer's name. A wall word after "no", "non", "not" or "un" means no wall.
  WallMark in_name(std::string_view name) const;

  /// One wall property that is true outweighs others that are false. Notes any that is neither.
  WallMark in_properties(const FileLocation& place, const Properties& properties) const;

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
