#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "content/problems.hpp"
#include "content/settings.hpp"
#include "content/source.hpp"
#include "troupe/grid.hpp"

namespace troupe::content {

/// The custom properties of a Tiled element. Their names are in lower case.
using Properties = std::map<std::string, std::string, std::less<>>;

/// An object of a Tiled map that puts a spawn, a monster or a portal into the map's rooms.
struct Marker {
  enum class Kind : std::uint8_t { spawn, monster, portal };

  Kind kind = Kind::spawn;
  grid::Area area;
  Properties properties;
  FileLocation location;
};

/// All that a map file contains.
struct MapFile {
  std::shared_ptr<const grid::Map> walls;
  /// How many walls each rule made. A cell counts for the first rule that made it one.
  std::map<std::string, std::size_t> wall_rules;
  std::vector<Marker> markers;
  std::map<std::string, grid::Cell> arrivals;  ///< The named cells that portals may lead to.
  Notes notes;  ///< Warnings, such as for a wall object that blocks no cell.
};

/// Reads a map in the format that its extension names. Throws ParseError if there is no such file
/// or format, and InvalidContent for a problem within the file.
MapFile read_map(Source& source, const std::string& name, const WallNames& walls);

/// Whether the file has the extension of a Tiled map.
bool is_tiled_map(const std::string& name);

/// Throws InvalidContent if a map with these bounds is empty or past the limits.
void check_bounds(const FileLocation& location, grid::Area bounds);

}  // namespace troupe::content
