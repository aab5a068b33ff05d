#include "content/maps/tile_collision.hpp"

#include <algorithm>

#include "content/maps/tile_data.hpp"

namespace troupe::content {
namespace {

// Sets `size` only if the element gives both a width and a height.
void read_size(const Element& element, std::string_view width, std::string_view height,
               Point& size) {
  const Point stated{element.number(width), element.number(height)};
  if (stated.x >= 1 && stated.y >= 1) size = stated;
}

}  // namespace

bool TileCollision::collides(bool with_class) const {
  return first_mark({by_property, with_class ? by_class : std::nullopt})
      .value_or(!shapes.empty() || by_tileset.value_or(false));
}

Transform TileCollision::placement(std::uint32_t gid, Point corner, Point drawn_size) const {
  Point scale{drawn_size.x / size.x, drawn_size.y / size.y};
  if (keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);

  // The diagonal flip comes first. It swaps the width and height, and keeps the bottom left corner.
  Transform flips;
  if ((gid & flipped_diagonally) != 0) {
    std::swap(flips.x_axis, flips.y_axis);
    std::swap(drawn_size.x, drawn_size.y);
  }
  const Transform mirror{{(gid & flipped_horizontally) != 0 ? -1.0 : 1.0, 0},
                         {0, (gid & flipped_vertically) != 0 ? -1.0 : 1.0},
                         {corner.x + drawn_size.x / 2 + offset.x * scale.x,
                          corner.y - drawn_size.y / 2 + offset.y * scale.y}};
  const Transform about_middle{
      {scale.x, 0}, {0, scale.y}, {-size.x * scale.x / 2, -size.y * scale.y / 2}};
  return mirror.after(flips).after(about_middle);
}

Shape TileCollision::outline(const Transform& placement, Point cell_size) const {
  return {.corners = {{0, 0}, {size.x, 0}, size, {0, size.y}},
          .cell_size = cell_size,
          .placement = placement};
}

const TileCollision& TileCollisions::of(TileRef tile) {
  const std::pair key{tile.tileset, tile.element};
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  TileCollision collision{.size = cell_size_};
  if (tile.tileset != nullptr) read_tileset(tile.tileset->element, collision);
  if (tile.element != nullptr) read_tile(*tile.element, collision);
  return known_[key] = std::move(collision);
}

void TileCollisions::read_tileset(const Element& tileset, TileCollision& collision) const {
  collision.by_tileset = first_mark({marks_.in_properties(tileset.location, tileset.properties),
                                     marks_.in_name(tileset.text("class"))});
  read_size(tileset, "tilewidth", "tileheight", collision.size);
  if (const Element* offset = tileset.child("tileoffset")) {
    collision.offset = {offset->number("x"), offset->number("y")};
  }
  collision.fits_grid = tileset.text("tilerendersize") == "grid";
  collision.keeps_aspect = tileset.text("fillmode") == "preserve-aspect-fit";
}

void TileCollisions::read_tile(const Element& tile, TileCollision& collision) const {
  collision.by_property = marks_.in_properties(tile.location, tile.properties);
  collision.by_class = marks_.in_name(tile.class_name());

  // In a collection of images each tile has its own size, and may be only a part of its image.
  if (const Element* image = tile.child("image")) {
    read_size(*image, "width", "height", collision.size);
  }
  read_size(tile, "imagewidth", "imageheight", collision.size);
  read_size(tile, "width", "height", collision.size);
  if (const Element* group = tile.child("objectgroup")) read_shapes(*group, collision);
}

void TileCollisions::read_shapes(const Element& group, TileCollision& collision) const {
  for (const Element& child : group.children) {
    if (child.tag != "object") continue;
    TiledObject shape = read_object(child, {}, library_, {}, cell_size_);
    const WallMark mark = first_mark({marks_.in_properties(child.location, shape.own_properties),
                                      marks_.in_name(shape.own_class)});
    if (mark.value_or(true)) collision.shapes.push_back(std::move(shape));
  }
  // If the tile also has real shapes, a point is not one. It marks a spot, such as a torch's flame.
  if (!std::ranges::all_of(collision.shapes, &TiledObject::is_point)) {
    std::erase_if(collision.shapes, [](const TiledObject& shape) { return shape.is_point; });
  }
}

}  // namespace troupe::content
