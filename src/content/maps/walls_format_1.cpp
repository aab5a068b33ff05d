#include <algorithm>

#include "content/maps/tile_data.hpp"
#include "content/maps/wall_painter.hpp"

// Stored rooms and journals depend on the walls that these rules give. Never change them.
namespace troupe::content {
namespace {

class Format1Painter final : public WallPainter {
 public:
  explicit Format1Painter(const PaintContext& context) : context_(context) { find_wall_tiles(); }

  bool is_wall_layer(const Element& layer, bool is_in_wall_group) override {
    return is_in_wall_group || has_wall_word(layer.text("name"));
  }

  std::size_t paint_tiles(grid::Map& map, const TiledLayer& layer, grid::Area area,
                          std::span<const std::uint32_t> tiles) override {
    const grid::Cell shift = shift_of(layer, context_.cell_size);
    std::size_t built = 0;
    auto next = tiles.begin();
    for (int y = area.max.y; y >= area.min.y; --y) {
      for (int x = area.min.x; x <= area.max.x; ++x) {
        const std::uint32_t id = without_flags(*next++);
        if (id != 0 && (layer.is_wall || (id < wall_tiles_.size() && wall_tiles_[id]))) {
          built += build_wall(map, {x + shift.x, y + shift.y});
        }
      }
    }
    return built;
  }

  std::size_t paint_object(grid::Map& map, const TiledLayer& layer,
                           const TiledObject& object) override {
    if (!layer.is_wall && !has_wall_word(object.class_name)) return 0;
    const grid::Area area = overlap(object.shape.box(), map.bounds());
    context_.budget.spend_on(object.location, object.shape, area);
    std::size_t built = 0;
    object.shape.fill(area, [&](grid::Cell cell) { built += build_wall(map, cell); });
    return built;
  }

 private:
  bool has_wall_word(std::string_view name) const {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(context_.names.words, [&](const std::string& word) {
      return lower.find(word) != std::string::npos;
    });
  }

  bool is_wall_tile(const Element& tile) const {
    bool is_stated = false;
    for (const std::string& name : context_.names.properties) {
      const auto found = tile.properties.find(name);
      if (found == tile.properties.end()) continue;
      if (is_true(found->second)) return true;
      is_stated = true;
    }
    const Element* shapes = tile.child("objectgroup");
    return !is_stated && shapes != nullptr && shapes->child("object") != nullptr;
  }

  void find_wall_tiles() {
    const Tilesets& tilesets = context_.tilesets;
    for (auto set = tilesets.begin(); set != tilesets.end(); ++set) {
      const auto next = std::next(set);
      const std::uint64_t end =
          std::min(next == tilesets.end() ? ~0U : next->first, without_flags(~0U));
      for (const auto& [id, tile] : set->second->tiles) {
        const std::uint64_t global_id = std::uint64_t{set->first} + id;
        if (global_id >= end) break;
        if (!is_wall_tile(tile)) continue;
        wall_tiles_.resize(global_id + 1);
        wall_tiles_[global_id] = true;
      }
    }
  }

  PaintContext context_;
  std::vector<bool> wall_tiles_;  // By global id.
};

}  // namespace

std::unique_ptr<WallPainter> make_format_1_wall_painter(const PaintContext& context) {
  return std::make_unique<Format1Painter>(context);
}

}  // namespace troupe::content
