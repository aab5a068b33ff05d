#include "content/maps/tiled_object.hpp"

#include "content/maps/tile_data.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

Element merged(Element object, const Element& model) {
  if (!object.class_name().empty()) object.attributes["class"] = std::string(object.class_name());
  std::erase_if(object.attributes, [](const auto& entry) { return entry.second.empty(); });
  object.attributes.insert(model.attributes.begin(), model.attributes.end());
  object.properties.insert(model.properties.begin(), model.properties.end());
  if (object.children.empty()) object.children = model.children;
  return object;
}

// Where a tile object's origin is in its box, from 0 0 at the top left to 1 1.
Point anchor_of(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return {0, 1};
  const auto along = [](bool is_first, bool is_last) { return is_first ? 0 : is_last ? 1 : 0.5; };
  return {along(alignment.ends_with("left"), alignment.ends_with("right")),
          along(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

std::vector<Point> box_corners(Point size, Point anchor) {
  const Point first{-anchor.x * size.x, -anchor.y * size.y};
  const Point last{first.x + size.x, first.y + size.y};
  return {first, {last.x, first.y}, last, {first.x, last.y}};
}

void hang_tile(TiledObject& object, const Element& element, const Tilesets& tilesets) {
  const std::uint32_t id = without_flags(element.tile_id("gid"));
  auto owner = tilesets.upper_bound(id);
  if (owner == tilesets.begin()) {
    fail(element.place, "gid", in_quotes(element.text("gid")) + " is in none of the tilesets");
  }
  const auto& [first_id, tileset] = *--owner;
  Point size{element.number("width"), element.number("height")};
  if (size.x == 0 && size.y == 0) size = {tileset->tile_width, tileset->tile_height};
  object.shape.corners = box_corners(size, anchor_of(tileset->alignment));

  const auto found = tileset->tiles.find(id - first_id);
  if (found == tileset->tiles.end()) return;
  const Tile& tile = found->second;
  if (object.class_name.empty()) object.class_name = lower_case(tile.class_name);
  object.properties.insert(tile.properties.begin(), tile.properties.end());
}

void draw_outline(Shape& shape, const Element& element) {
  for (const Element& child : element.children) {
    if (child.tag != "polygon" && child.tag != "polyline") continue;
    if (child.tag == "polyline") shape.form = Shape::Form::line;
    shape.corners.push_back({child.number("x"), child.number("y")});
  }
  if (!shape.corners.empty()) return;
  if (is_true(element.text("ellipse"))) shape.form = Shape::Form::ellipse;
  if (is_true(element.text("capsule"))) shape.form = Shape::Form::capsule;
  const bool is_point = is_true(element.text("point"));
  shape.corners = box_corners(
      is_point ? Point{} : Point{element.number("width"), element.number("height")}, {});
}

TiledObject object_from(const Element& element, const Tilesets& tilesets, Point offset,
                        Point cell_size) {
  TiledObject object{std::string(trimmed(element.text("name"))),
                     lower_case(trimmed(element.class_name())),
                     element.properties,
                     {.origin = {element.number("x") + offset.x, element.number("y") + offset.y},
                      .degrees = element.number("rotation"),
                      .cell_size = cell_size}};
  if (element.tile_id("gid") != 0) {
    hang_tile(object, element, tilesets);
  } else {
    draw_outline(object.shape, element);
  }
  return object;
}

}  // namespace

TiledObject read_object(const Element& element, const Tilesets& tilesets, TiledLibrary& library,
                        Point offset, Point cell_size) {
  if (element.text("template").empty()) return object_from(element, tilesets, offset, cell_size);
  const TiledLibrary::Template& model = library.template_of(element);
  return object_from(merged(element, model.object), element.has("gid") ? tilesets : model.tilesets,
                     offset, cell_size);
}

}  // namespace troupe::content
