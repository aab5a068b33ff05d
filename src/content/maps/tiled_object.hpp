#pragma once

#include <string>

#include "content/maps/shape.hpp"
#include "content/maps/tilesets.hpp"

namespace troupe::content {

/// An object of a Tiled map, with what it inherits from its template and its tile.
struct TiledObject {
  FileLocation location;
  std::string id;
  std::string name;
  std::string class_name;  ///< In lower case.
  Properties properties;
  Shape shape;
  bool is_point = false;

  /// The class and properties from the object and its template, but not from its tile. This class
  /// keeps its letter case.
  std::string own_class;
  Properties own_properties;

  std::uint32_t gid = 0;  ///< The id of its tile, with the flip flags, or 0 if it has no tile.
  TileRef tile;
  Point size;  ///< The size to which its tile is scaled, or 0 0 for the tile's own size.

  /// Whether it is a spawn, a monster, a portal or an arrival, and so is not part of the terrain.
  bool is_marker() const;

  /// Its name in messages, such as `polyline 7 "fence"`.
  std::string label() const;
};

/// `offset` is that of the object's layer, in pixels. Throws InvalidContent.
TiledObject read_object(const Element& element, const Tilesets& tilesets, TiledLibrary& library,
                        Point offset, Point cell_size);

}  // namespace troupe::content
