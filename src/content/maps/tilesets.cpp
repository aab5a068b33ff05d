#include "content/maps/tilesets.hpp"

#include "content/maps/tile_data.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

std::shared_ptr<const Tileset> read_tileset(const Element& element) {
  if (!element.has("tilewidth") && element.tag != "tileset") {
    fail(element.place, "", "this is not a Tiled tileset");
  }
  Tileset tileset{.tile_width = element.number("tilewidth"),
                  .tile_height = element.number("tileheight"),
                  .alignment = std::string(element.text("objectalignment"))};
  for (const Element& child : element.children) {
    if (child.tag != "tile") continue;
    Tile& tile = tileset.tiles[child.tile_id("id")];
    if (!child.class_name().empty()) tile.class_name = child.class_name();
    tile.properties.insert(child.properties.begin(), child.properties.end());
    const Element* shapes = child.child("objectgroup");
    if (shapes != nullptr && shapes->child("object") != nullptr) tile.has_shape = true;
  }
  return std::make_shared<const Tileset>(std::move(tileset));
}

std::string file_named_by(const Element& element, std::string_view attribute) {
  return name_beside(element.place.file, std::string(element.text(attribute)));
}

}  // namespace

bool Tile::is_wall(const WallNames& walls) const {
  bool is_stated = false;
  for (const std::string& name : walls.properties) {
    const auto found = properties.find(name);
    if (found == properties.end()) continue;
    if (is_true(found->second)) return true;
    is_stated = true;
  }
  return has_shape && !is_stated;
}

Tilesets TiledLibrary::tilesets_of(const Element& owner, Problems& problems) {
  Tilesets tilesets;
  for (const Element& child : owner.children) {
    if (child.tag != "tileset") continue;
    problems.attempt([&] { tilesets.emplace(child.tile_id("firstgid"), tileset_of(child)); });
  }
  return tilesets;
}

std::shared_ptr<const Tileset> TiledLibrary::tileset_of(const Element& reference) {
  // A source that begins with ":/" is built into the editor, and its tiles are no walls.
  const std::string_view source = reference.text("source");
  if (source.empty() || source.starts_with(":/")) return read_tileset(reference);
  const std::string file = file_named_by(reference, "source");
  if (!tilesets_.contains(file))
    tilesets_.emplace(file, read_tileset(open(reference, "source", file)));
  return tilesets_.at(file);
}

const TiledLibrary::Template& TiledLibrary::template_of(const Element& object) {
  const std::string file = file_named_by(object, "template");
  if (const auto found = templates_.find(file); found != templates_.end()) return found->second;
  const Element root = open(object, "template", file);
  const Element* model = root.child("object");
  if (model == nullptr) fail(root.place, "", "this is not a Tiled template");
  Problems problems;
  Tilesets tilesets = tilesets_of(root, problems);
  problems.throw_if_any();
  return templates_[file] = {*model, std::move(tilesets)};
}

Element TiledLibrary::open(const Element& referrer, std::string_view attribute,
                           const std::string& file) {
  try {
    return parse_tiled(file, source_.read(file));
  } catch (const Mistake& mistake) {
    fail(referrer.place, attribute, mistake.what());
  }
}

std::vector<bool> wall_tiles(const Tilesets& tilesets, const WallNames& walls) {
  std::vector<bool> is_wall;
  for (auto set = tilesets.begin(); set != tilesets.end(); ++set) {
    const auto next = std::next(set);
    const std::uint64_t end =
        std::min(next == tilesets.end() ? ~0U : next->first, without_flags(~0U));
    for (const auto& [id, tile] : set->second->tiles) {
      const std::uint64_t global_id = std::uint64_t{set->first} + id;
      if (global_id >= end) break;
      if (!tile.is_wall(walls)) continue;
      is_wall.resize(global_id + 1);
      is_wall[global_id] = true;
    }
  }
  return is_wall;
}

}  // namespace troupe::content
