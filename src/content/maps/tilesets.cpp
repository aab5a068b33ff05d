#include "content/maps/tilesets.hpp"

#include "content/maps/tile_data.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

// Old JSON tilesets describe a tile in two places.
void add_to_tile(Element& tile, const Element& more) {
  if (!more.class_name().empty()) tile.attributes["class"] = more.class_name();
  tile.attributes.insert(more.attributes.begin(), more.attributes.end());
  tile.properties.insert(more.properties.begin(), more.properties.end());
  tile.children.insert(tile.children.end(), more.children.begin(), more.children.end());
}

std::shared_ptr<const Tileset> read_tileset(const Element& element) {
  if (!element.has("tilewidth") && element.tag != "tileset") {
    fail(element.location, "", "this is not a Tiled tileset");
  }
  // This is read first because GCC 12 destroys a nested aggregate twice if a later initializer
  // throws.
  const Point tile_size{element.number("tilewidth"), element.number("tileheight")};
  Tileset tileset{
      .element = {element.tag, element.location, element.attributes, element.properties},
      .tile_size = tile_size};
  for (const Element& child : element.children) {
    if (child.tag == "tileoffset") tileset.element.children.push_back(child);
    if (child.tag != "tile") continue;
    const auto [known, is_new] = tileset.tiles.try_emplace(child.tile_id("id"), child);
    if (!is_new) add_to_tile(known->second, child);
  }
  return std::make_shared<const Tileset>(std::move(tileset));
}

std::string file_named_by(const Element& element, std::string_view attribute) {
  return name_beside(element.location.file, std::string(element.text(attribute)));
}

}  // namespace

Point Tileset::anchor() const {
  const std::string_view alignment = element.text("objectalignment");
  if (alignment.empty() || alignment == "unspecified") return {0, 1};
  const auto along = [](bool is_first, bool is_last) { return is_first ? 0 : is_last ? 1 : 0.5; };
  return {along(alignment.ends_with("left"), alignment.ends_with("right")),
          along(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

TileRef find_tile(const Tilesets& tilesets, std::uint32_t gid) {
  const std::uint32_t id = without_flags(gid);
  auto owner = tilesets.upper_bound(id);
  if (owner == tilesets.begin()) return {};
  const auto& [first_id, tileset] = *--owner;
  const auto found = tileset->tiles.find(id - first_id);
  return {tileset.get(), found == tileset->tiles.end() ? nullptr : &found->second};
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
  // A source that begins with ":/" is built into Tiled, and none of its tiles is a wall.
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
  if (model == nullptr) fail(root.location, "", "this is not a Tiled template");
  Problems problems;
  Tilesets tilesets = tilesets_of(root, problems);
  problems.throw_if_any();
  return templates_[file] = {*model, std::move(tilesets)};
}

Element TiledLibrary::open(const Element& referrer, std::string_view attribute,
                           const std::string& file) {
  try {
    return parse_tiled(file, source_.read(file));
  } catch (const ParseError& error) {
    fail(referrer.location, attribute, error.what());
  }
}

}  // namespace troupe::content
