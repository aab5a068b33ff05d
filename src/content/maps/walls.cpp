#include <fmt/format.h>

#include <array>
#include <utility>

#include "content/maps/tile_collision.hpp"
#include "content/maps/tile_data.hpp"
#include "content/maps/wall_painter.hpp"

namespace troupe::content {
namespace {

// The cost of the slower steps, as a number of cells in the PaintBudget.
constexpr std::size_t cells_per_shape = 64;
constexpr std::size_t cells_per_corner = 4;
constexpr std::size_t cells_per_run = 16;

constexpr std::string_view runs_between_cells =
    "runs between cells, where it has no cell to block; draw it through their middles";

// The cells that one tile of a layer blocks, relative to the cell that holds the tile.
struct Stamp {
  std::vector<grid::Area> runs;  // Each lies in one row.
  std::size_t cells = 0;
};

class Painter final : public WallPainter {
 public:
  explicit Painter(const PaintContext& context)
      : context_(context),
        marks_(context.names, context.notes),
        collisions_(context.library, marks_, context.cell_size) {}

  bool is_wall_layer(const Element& layer, bool is_in_wall_group) override {
    return first_mark({marks_.in_properties(layer.location, layer.properties),
                       marks_.in_name(layer.text("class")), marks_.in_name(layer.text("name"))})
        .value_or(is_in_wall_group);
  }

  std::size_t paint_tiles(grid::Map& map, const TiledLayer& layer, grid::Area area,
                          std::span<const std::uint32_t> tiles) override {
    if (std::exchange(stamped_layer_, layer.element) != layer.element) {
      stamps_.clear();
      recent_stamps_ = {};
    }
    const grid::Cell shift = shift_of(layer, context_.cell_size);
    const auto for_each_stamp = [&](const auto& visit) {
      auto next = tiles.begin();
      for (int y = area.max.y; y >= area.min.y; --y) {
        for (int x = area.min.x; x <= area.max.x; ++x) {
          const std::uint32_t gid = *next++;
          if (without_flags(gid) == 0) continue;
          visit(stamp_of(gid, layer, map), grid::Cell{x + shift.x, y + shift.y});
        }
      }
    };
    // All large tiles are counted before any is painted, so a map with too many fails quickly.
    std::size_t built = 0;
    std::size_t large_cells = 0;
    for_each_stamp([&](const Stamp& stamp, grid::Cell at) {
      if (stamp.cells == 1) built += apply_stamp(map, stamp, at);
      if (stamp.cells > 1) large_cells += stamp.cells;
    });
    if (large_cells == 0) return built;
    context_.budget.spend(layer.element->location, large_cells);
    for_each_stamp([&](const Stamp& stamp, grid::Cell at) {
      if (stamp.cells > 1) built += apply_stamp(map, stamp, at);
    });
    return built;
  }

  std::size_t paint_object(grid::Map& map, const TiledLayer& layer,
                           const TiledObject& object) override {
    // The tile of a monster or a portal may collide elsewhere, but the object itself needs floor.
    if (object.is_marker() && (!layer.is_wall || object.is_point)) return 0;
    const WallMark by_property = marks_.in_properties(object.location, object.own_properties);
    const WallMark by_class = marks_.in_name(object.own_class);
    const TileCollision* tile = object.gid == 0 ? nullptr : &collisions_.of(object.tile);
    const bool tile_collides = tile != nullptr && tile->collides(object.own_class.empty());
    if (!first_mark({by_property, by_class}).value_or(layer.is_wall || tile_collides)) return 0;

    std::size_t built = 0;
    const Shape::Visit build = [&](grid::Cell cell) { built += build_wall(map, cell); };
    const Coverage coverage =
        tile == nullptr
            ? cover(object.location, object.shape, map.bounds(), build)
            : cover_tile_object(object, *tile, layer.is_wall || by_class.value_or(false),
                                map.bounds(), build);
    if (coverage.runs_between_cells) {
      note(object, layer, runs_between_cells);
    } else if (coverage.cells == 0) {
      note(object, layer, "covers the centre of no cell on the map, so it blocks nothing");
    }
    return built;
  }

 private:
  struct Coverage {
    std::size_t cells = 0;
    bool runs_between_cells = false;
  };

  void note(const TiledObject& object, const TiledLayer& layer, std::string_view what) {
    context_.notes.add(object.location, "",
                       fmt::format("{} in {} {}", object.label(), layer.label(), what));
  }

  Coverage cover(const FileLocation& location, const Shape& shape, grid::Area within,
                 const Shape::Visit& visit) {
    Coverage coverage;
    const Shape::Visit count = [&](grid::Cell cell) {
      ++coverage.cells;
      visit(cell);
    };
    context_.budget.spend(location, cells_per_shape + cells_per_corner * shape.corners.size());
    if (shape.form == Shape::Form::line) {
      context_.budget.spend(location, cells_per_corner * shape.length_within(within));
      coverage.runs_between_cells = !shape.trace(within, count);
    } else {
      context_.budget.spend_on(location, shape, overlap(shape.box(), within));
      shape.fill(within, count);
    }
    return coverage;
  }

  // Covers one collision shape of a tile. Unlike a wall object, such a shape blocks some cells even
  // if it is too thin to cover any cell's centre, as a tree's trunk often is.
  Coverage cover_part(const FileLocation& location, Shape part, grid::Area within,
                      const Shape::Visit& visit) {
    const Coverage coverage = cover(location, part, within, visit);
    if (coverage.cells > 0 || part.form == Shape::Form::line) return coverage;
    const grid::Area box = part.box();
    const grid::Area area = overlap(box, within);
    if (area != box && box.width() > 1 && box.height() > 1) return coverage;  // It is off the map.
    if (box.width() > 1 && box.height() > 1) {
      part.form = Shape::Form::line;
      part.corners.push_back(part.corners.front());
      return {cover(location, part, within, visit).cells};
    }
    if (area.is_empty()) return coverage;
    for (int y = area.min.y; y <= area.max.y; ++y) {
      for (int x = area.min.x; x <= area.max.x; ++x) visit({x, y});
    }
    return {area.size()};
  }

  Coverage cover_tile(const FileLocation& location, const TileCollision& tile,
                      const Transform& placement, bool covers_whole_tile, grid::Area within,
                      const Shape::Visit& visit) {
    if (covers_whole_tile || tile.shapes.empty()) {
      return cover_part(location, tile.outline(placement, context_.cell_size), within, visit);
    }
    Coverage all;
    for (const TiledObject& object : tile.shapes) {
      Shape part = object.shape;
      part.placement = placement;
      const Coverage coverage = cover_part(location, std::move(part), within, visit);
      all.cells += coverage.cells;
      all.runs_between_cells = all.runs_between_cells || coverage.runs_between_cells;
    }
    return all;
  }

  Coverage cover_tile_object(const TiledObject& object, const TileCollision& tile,
                             bool covers_whole_tile, grid::Area within, const Shape::Visit& visit) {
    const Point size = object.size.x == 0 && object.size.y == 0 ? tile.size : object.size;
    const Point anchor = object.tile.tileset->anchor();
    const Transform placement =
        Transform::turn(object.shape.degrees, object.shape.origin)
            .after(tile.placement(object.gid, {-anchor.x * size.x, (1 - anchor.y) * size.y}, size));
    const Coverage coverage =
        cover_tile(object.location, tile, placement, covers_whole_tile, within, visit);
    if (!coverage.runs_between_cells || !fits_in_cell(size)) return coverage;
    return cover_tile(object.location, tile, placement, true, within,
                      visit);  // As in a tile layer.
  }

  bool fits_in_cell(Point size) const {
    return size.x <= context_.cell_size.x && size.y <= context_.cell_size.y;
  }

  const Stamp& stamp_of(std::uint32_t gid, const TiledLayer& layer, const grid::Map& map) {
    auto& [recent_gid, recent] = recent_stamps_[gid % recent_stamps_.size()];
    if (recent_gid == gid) return *recent;
    const TileCollision& tile = collisions_.of(find_tile(context_.tilesets, gid));
    const std::pair key{&tile, gid - without_flags(gid)};
    auto found = stamps_.find(key);
    if (found == stamps_.end())
      found = stamps_.emplace(key, make_stamp(tile, gid, layer, map)).first;
    recent_gid = gid;
    recent = &found->second;
    return *recent;
  }

  Stamp make_stamp(const TileCollision& tile, std::uint32_t gid, const TiledLayer& layer,
                   const grid::Map& map) {
    if (!layer.is_wall && !tile.collides()) return {};
    const Point cell = context_.cell_size;
    const grid::Cell shift = shift_of(layer, cell);
    const Point rest{layer.offset.x - shift.x * cell.x, layer.offset.y + shift.y * cell.y};
    const Point size = tile.fits_grid ? cell : tile.size;
    if (fits_in_cell(size)) {
      const Point offset{tile.offset.x * size.x / tile.size.x,
                         tile.offset.y * size.y / tile.size.y};
      const grid::Cell only{first_centre_from((rest.x + offset.x) / cell.x),
                            -first_centre_from((rest.y + offset.y) / cell.y)};
      return {{{only, only}}, 1};
    }

    Stamp stamp;
    const FileLocation& location = layer.element->location;
    const Shape::Visit add = [&](grid::Cell at) {
      ++stamp.cells;
      if (!stamp.runs.empty() && stamp.runs.back().max == grid::Cell{at.x - 1, at.y}) {
        stamp.runs.back().max = at;
        return;
      }
      context_.budget.spend(location, cells_per_run);
      stamp.runs.push_back({at, at});
    };
    const grid::Cell reach{map.bounds().width(), map.bounds().height()};
    const Coverage coverage =
        cover_tile(location, tile, tile.placement(gid, {rest.x, rest.y + cell.y}, size),
                   layer.is_wall, {{-reach.x, -reach.y}, reach}, add);
    if (coverage.runs_between_cells) {
      context_.notes.add(location, "",
                         fmt::format("a polyline of tile {} in {} {}", without_flags(gid),
                                     layer.label(), runs_between_cells));
    }
    return stamp;
  }

  static std::size_t apply_stamp(grid::Map& map, const Stamp& stamp, grid::Cell at) {
    std::size_t built = 0;
    for (const auto& [first, last] : stamp.runs) {
      for (int x = first.x; x <= last.x; ++x) built += build_wall(map, {at.x + x, at.y + first.y});
    }
    return built;
  }

  PaintContext context_;
  WallMarks marks_;
  TileCollisions collisions_;

  // The stamps of the current layer, by tile and flips. They depend on the layer's offset and mark.
  const Element* stamped_layer_ = nullptr;
  std::map<std::pair<const TileCollision*, std::uint32_t>, Stamp> stamps_;
  std::array<std::pair<std::uint32_t, const Stamp*>, 509> recent_stamps_{};  // A cache, by gid.
};

}  // namespace

std::unique_ptr<WallPainter> make_wall_painter(const PaintContext& context) {
  return std::make_unique<Painter>(context);
}

}  // namespace troupe::content
