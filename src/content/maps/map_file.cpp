#include "content/maps/map_file.hpp"

#include <fmt/format.h>

#include "content/limits.hpp"
#include "content/maps/text_maps.hpp"
#include "content/maps/tiled_map.hpp"
#include "content/text.hpp"

namespace troupe::content {

MapFile read_map(Source& source, const std::string& name, const WallNames& walls) {
  const std::string type = extension_of(name);
  if (type == ".txt") return read_text_grid(name, source.read(name));
  if (type == ".map") return read_moving_ai(name, source.read(name));
  if (is_tiled_map(name)) return read_tiled(source, name, walls);
  throw ParseError(in_quotes(name) + " is not a map: those end in .txt, .map, .tmx, .tmj or .json");
}

bool is_tiled_map(const std::string& name) {
  const std::string type = extension_of(name);
  return type == ".tmx" || type == ".tmj" || type == ".json";
}

void check_bounds(const FileLocation& location, grid::Area bounds) {
  if (bounds.is_empty()) fail(location, "", "the map has no cells");
  if (bounds.width() > limits::map_side || bounds.height() > limits::map_side) {
    fail(location, "",
         fmt::format("{0} x {1} cells is past the limit of {2} x {2}", bounds.width(),
                     bounds.height(), limits::map_side));
  }
  constexpr int far = limits::coordinate;
  if (overlap(bounds, {{-far, -far}, {far, far}}) != bounds) {
    fail(location, "", fmt::format("the map has cells more than {} from 0 0", far));
  }
}

}  // namespace troupe::content
