#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "content/maps/element.hpp"
#include "troupe/content.hpp"

namespace troupe::content {

struct Tileset {
  Element element;                         ///< Without its tiles.
  std::map<std::uint32_t, Element> tiles;  ///< Only those that the file says something about.
  Point tile_size;

  /// Where the origin of a tile object is in its box: from 0 0 at the top left to 1 1 at the bottom
  /// right.
  Point anchor() const;
};

/// The tilesets of a map or a template, by their first tile id.
using Tilesets = std::map<std::uint32_t, std::shared_ptr<const Tileset>>;

struct TileRef {
  const Tileset* tileset = nullptr;  ///< Null if the id is in no tileset.
  const Element* element = nullptr;  ///< Null if the tileset says nothing about this tile.
};

/// Finds a tile by its global id, which may include the flip flags.
TileRef find_tile(const Tilesets& tilesets, std::uint32_t gid);

/// Reads the tilesets and templates that a map refers to, each only once. Its methods throw
/// InvalidContent.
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

}  // namespace troupe::content
