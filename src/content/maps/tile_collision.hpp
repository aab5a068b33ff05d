#pragma once

#include <map>
#include <utility>
#include <vector>

#include "content/maps/tiled_object.hpp"
#include "content/maps/wall_marks.hpp"

namespace troupe::content {

/// What a tileset says about the walls that one tile makes. Lengths are in pixels.
struct TileCollision {
  WallMark by_property;
  WallMark by_class;
  WallMark by_tileset;
  std::vector<TiledObject> shapes;  ///< Relative to the top left of the tile's image.
  Point size;                       ///< The size of the image.
  Point offset;                     ///< How far the tileset shifts the tile when it is drawn.
  bool fits_grid = false;           ///< In a tile layer it is scaled to the size of a cell.
  bool keeps_aspect = false;        ///< It is scaled by the same factor along x and y.

  /// Pass false for an object that has a class of its own, since that replaces the tile's class.
  bool collides(bool with_class = true) const;

  /// Maps points of the image to where Tiled draws them, when the tile fills a box of `drawn_size`
  /// whose bottom left is at `corner`. `gid` has the flags that flip the tile.
  Transform placement(std::uint32_t gid, Point corner, Point drawn_size) const;

  /// The rectangle of its image.
  Shape outline(const Transform& placement, Point cell_size) const;
};

/// Reads and caches the TileCollision of each tile. It reads a tile only when that is first used,
/// so unused tiles cause no notes.
class TileCollisions {
 public:
  TileCollisions(TiledLibrary& library, const WallMarks& marks, Point cell_size)
      : library_(library), marks_(marks), cell_size_(cell_size) {}

  /// The result is valid as long as this object is. Throws InvalidContent.
  const TileCollision& of(TileRef tile);

 private:
  void read_tileset(const Element& tileset, TileCollision& collision) const;
  void read_tile(const Element& tile, TileCollision& collision) const;
  void read_shapes(const Element& group, TileCollision& collision) const;

  TiledLibrary& library_;
  const WallMarks& marks_;
  Point cell_size_;
  std::map<std::pair<const Tileset*, const Element*>, TileCollision> known_;
};

}  // namespace troupe::content
