#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "content/maps/element.hpp"

namespace troupe::content {

struct Tile {
  std::string class_name;
  Properties properties;
  bool has_shape = false;

  bool is_wall(const WallNames& walls) const;
};

struct Tileset {
  std::map<std::uint32_t, Tile> tiles;  ///< Only those that the file says something about.
  double tile_width = 0;
  double tile_height = 0;
  std::string alignment;  ///< The corner or side that its tile objects hang from.
};

/// The tilesets of a map or a template, by their first tile id.
using Tilesets = std::map<std::uint32_t, std::shared_ptr<const Tileset>>;

/// Reads the tilesets and templates that a map refers to, each once. Everything throws Invalid.
class TiledLibrary {
 public:
  struct Template {
    Element object;
    Tilesets tilesets;
  };

  explicit TiledLibrary(Source& source) : source_(source) {}

  /// Reports each tileset that cannot be read, and leaves it out.
  Tilesets tilesets_of(const Element& owner, Problems& problems);
  const Template& template_of(const Element& object);

 private:
  std::shared_ptr<const Tileset> tileset_of(const Element& reference);
  Element open(const Element& referrer, std::string_view attribute, const std::string& file);

  Source& source_;
  std::map<std::string, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::string, Template> templates_;
};

/// True at the id of each tile that is a wall. Ids past its end are not walls.
std::vector<bool> wall_tiles(const Tilesets& tilesets, const WallNames& walls);

}  // namespace troupe::content
