#include "content/maps/tiled_object.hpp"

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

std::vector<Point> box_corners(Point size, Point anchor) {
  const Point first{-anchor.x * size.x, -anchor.y * size.y};
  const Point last{first.x + size.x, first.y + size.y};
  return {first, {last.x, first.y}, last, {first.x, last.y}};
}

void attach_tile(TiledObject& object, const Element& element, const Tilesets& tilesets) {
  object.tile = find_tile(tilesets, object.gid);
  const auto [tileset, tile] = object.tile;
  if (tileset == nullptr) {
    fail(element.location, "gid", in_quotes(element.text("gid")) + " is in none of the tilesets");
  }
  object.size = {element.number("width"), element.number("height")};
  const bool has_size = object.size.x != 0 || object.size.y != 0;
  object.shape.corners =
      box_corners(has_size ? object.size : tileset->tile_size, tileset->anchor());

  if (tile == nullptr) return;
  if (object.class_name.empty()) object.class_name = lower_case(tile->class_name());
  object.properties.insert(tile->properties.begin(), tile->properties.end());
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
  TiledObject object{
      .location = element.location,
      .id = std::string(element.text("id")),
      .name = std::string(trimmed(element.text("name"))),
      .class_name = lower_case(trimmed(element.class_name())),
      .properties = element.properties,
      .shape = {.origin = {element.number("x") + offset.x, element.number("y") + offset.y},
                .degrees = element.number("rotation"),
                .cell_size = cell_size},
      .is_point = is_true(element.text("point")),
      .own_class = std::string(trimmed(element.class_name())),
      .own_properties = element.properties,
      .gid = element.tile_id("gid")};
  if (object.gid != 0) {
    attach_tile(object, element, tilesets);
  } else {
    draw_outline(object.shape, element);
  }
  return object;
}

}  // namespace

bool TiledObject::is_marker() const {
  return class_name == "spawn" || class_name == "monster" || class_name == "portal" ||
         class_name == "arrival";
}

std::string TiledObject::label() const {
  std::string label = shape.form == Shape::Form::line ? "polyline" : "object";
  if (number_from(id)) label += ' ' + id;
  return name.empty() ? label : label + ' ' + in_quotes(name);
}

TiledObject read_object(const Element& element, const Tilesets& tilesets, TiledLibrary& library,
                        Point offset, Point cell_size) {
  if (element.text("template").empty()) return object_from(element, tilesets, offset, cell_size);
  const TiledLibrary::Template& model = library.template_of(element);
  return object_from(merged(element, model.object), element.has("gid") ? tilesets : model.tilesets,
                     offset, cell_size);
}

}  // namespace troupe::content
