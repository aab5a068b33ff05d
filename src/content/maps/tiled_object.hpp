#pragma once

#include <string>

#include "content/maps/shape.hpp"
#include "content/maps/tilesets.hpp"

namespace troupe::content {

/// An object of a Tiled map, with what it inherits from its template and its tile.
struct TiledObject {
  std::string name;
  std::string class_name;  ///< In lower case.
  Properties properties;
  Shape shape;
};

/// `offset` is that of its layer, in pixels. Throws Invalid.
TiledObject read_object(const Element& element, const Tilesets& tilesets, TiledLibrary& library,
                        Point offset, Point cell_size);

}  // namespace troupe::content
