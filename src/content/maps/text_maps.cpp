#include "content/maps/text_maps.hpp"

#include <fmt/format.h>

#include "content/limits.hpp"
#include "content/tables/cell_text.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

class MapLines {
 public:
  MapLines(const std::string& file, std::string_view text) : location_{file}, text_(text) {}

  // The next line that is not blank, or nothing at the end.
  std::string_view next() {
    while (!text_.empty()) {
      ++location_.line;
      if (const std::string_view line = trimmed(take_line(text_)); !line.empty()) return line;
    }
    return {};
  }

  int integer(std::string_view column, std::string_view text) const {
    if (text.empty()) fail(location_, column, "the file ends before this line of the map's header");
    try {
      return static_cast<int>(CellText{text}.whole(-limits::integer, limits::integer));
    } catch (const ParseError& error) {
      fail(location_, column, error.what());
    }
  }

  const FileLocation& location() const { return location_; }

 private:
  FileLocation location_;
  std::string_view text_;
};

struct Legend {
  std::string_view floors;
  std::string_view allowed;  // Any character, if this is empty.
  std::string rule;
};

MapFile read_rows(MapLines& lines, grid::Area bounds, const Legend& legend) {
  check_bounds(lines.location(), bounds);
  const auto map = std::make_shared<grid::Map>(bounds);
  std::size_t walls = 0;
  Problems problems;
  int rows = 0;
  for (std::string_view row; !(row = lines.next()).empty() && ++rows <= bounds.height();) {
    const std::size_t bad_cell = row.find_first_not_of(legend.allowed);
    if (!legend.allowed.empty() && bad_cell != std::string_view::npos) {
      problems.add(lines.location(), fmt::format("column {}", bad_cell + 1),
                   in_quotes(row.substr(bad_cell, 1)) + " is neither 0 nor 1");
    } else if (row.size() != static_cast<std::size_t>(bounds.width())) {
      problems.add(lines.location(), "",
                   fmt::format("the row has {} cells, not {}", row.size(), bounds.width()));
    } else {
      for (int x = 0; x < bounds.width(); ++x) {
        if (legend.floors.find(row[x]) != std::string_view::npos) continue;
        map->set_wall({bounds.min.x + x, bounds.max.y - (rows - 1)});
        ++walls;
      }
    }
  }
  if (rows != bounds.height()) {
    problems.add(lines.location(), "",
                 fmt::format("the map has {} rows than the {} that its first lines say",
                             rows > bounds.height() ? "more" : "fewer", bounds.height()));
  }
  problems.throw_if_any();
  return {map, {{legend.rule, walls}}};
}

}  // namespace

MapFile read_text_grid(const std::string& file, std::string_view text) {
  MapLines lines(file, text);
  grid::Area bounds;
  bounds.min.x = lines.integer("min x", lines.next());
  bounds.max.x = lines.integer("max x", lines.next());
  bounds.min.y = lines.integer("min y", lines.next());
  bounds.max.y = lines.integer("max y", lines.next());
  return read_rows(lines, bounds, {"0", "01", "cells marked 1"});
}

MapFile read_moving_ai(const std::string& file, std::string_view text) {
  MapLines lines(file, text);
  int width = 0;
  int height = 0;
  for (std::string line; (line = lower_case(lines.next())) != "map";) {
    const std::vector<std::string_view> words = split(line, " ");
    const std::string_view key = words.size() == 2 ? words[0] : "";
    if (key == "width") {
      width = lines.integer(key, words[1]);
    } else if (key == "height") {
      height = lines.integer(key, words[1]);
    } else if (key != "type") {
      fail(lines.location(), "", in_quotes(line) + " should be type, height, width or map");
    }
  }
  return read_rows(lines, {{0, 1 - height}, {width - 1, 0}},
                   {".GS", "", "cells other than ., G and S"});
}

}  // namespace troupe::content
