#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "content/maps/tiled_object.hpp"
#include "content/text.hpp"

namespace troupe::content {

/// A layer of a Tiled map, with what it inherits from its groups.
struct TiledLayer {
  const Element* element = nullptr;
  Point offset;  ///< In pixels.
  bool is_wall = false;

  std::string label() const { return "layer " + in_quotes(element->text("name")); }
};

/// Limits the work of painting one map, since a small file can ask for a huge amount.
class PaintBudget {
 public:
  /// Throws InvalidContent past the limit.
  void spend(const FileLocation& location, std::size_t cells);

  /// Spends the work of painting the part of a shape that lies in `area`.
  void spend_on(const FileLocation& location, const Shape& shape, grid::Area area);

  bool is_spent() const;

 private:
  std::int64_t cells_ = 0;
};

/// What a painter needs of the map that is being read.
struct PaintContext {
  const WallNames& names;
  const Tilesets& tilesets;
  TiledLibrary& library;
  Point cell_size;
  PaintBudget& budget;
  Notes& notes;
};

/// Turns the layers and objects of one map into walls. Its methods throw InvalidContent.
class WallPainter {
 public:
  virtual ~WallPainter() = default;

  /// Whether everything in a layer or group is a wall.
  virtual bool is_wall_layer(const Element& layer, bool is_in_wall_group) = 0;

  /// Both return how many floor cells they turned into walls. `tiles` has the tiles of `area`, row
  /// by row from the top.
  virtual std::size_t paint_tiles(grid::Map& map, const TiledLayer& layer, grid::Area area,
                                  std::span<const std::uint32_t> tiles) = 0;
  virtual std::size_t paint_object(grid::Map& map, const TiledLayer& layer,
                                   const TiledObject& object) = 0;

 protected:
  /// Returns 1 if the cell was floor until now, and otherwise 0.
  static std::size_t build_wall(grid::Map& map, grid::Cell cell) {
    if (!map.is_floor(cell)) return 0;
    map.set_wall(cell);
    return 1;
  }

  /// How many whole cells the layer's offset moves its tiles.
  static grid::Cell shift_of(const TiledLayer& layer, Point cell_size) {
    return {first_centre_from(layer.offset.x / cell_size.x),
            -first_centre_from(layer.offset.y / cell_size.y)};
  }
};

/// Makes a painter with the rules in docs/reference/content.md.
std::unique_ptr<WallPainter> make_wall_painter(const PaintContext& context);

/// Makes a painter with the rules of release 0.1.0, for archives of format 1.
std::unique_ptr<WallPainter> make_format_1_wall_painter(const PaintContext& context);

}  // namespace troupe::content
