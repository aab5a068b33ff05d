#pragma once

#include <string>

#include "content/maps/shape.hpp"
#include "content/maps/tilesets.hpp"

namespace troupe::content {

/// An object of a Tiled map, with what it inherits from its template and its tile.
struct TiledObject {
  FileLocation place;
  std::string id;
  std::string name;
  std::string class_name;  ///< In lower case.
  Properties properties;
  Shape shape;
  bool is_point = false;

  /// What it and its template say, without its tile. The class keeps its letter case.
  std::string own_class;
  Properties own_properties;

  std::uint32_t gid = 0;  ///< Of its tile, with the flags. 0 if it has none.
  TileRef tile;
  Point size;  ///< That its tile is scaled to. 0 0 for the tile's own size.

  /// Whether it stands for something in the game, and not for the ground.
  bool is_marker() const;

  /// Such as `polyline 7 "fence"`.
  std::string label() const;
};

/// `offset` is that of its layer, in pixels. Throws Invalid.
TiledObject read_object(const Element& element, const Tilesets& tilesets, TiledLibrary& library,
                        Point offset, Point cell_size);

}  // namespace troupe::content
