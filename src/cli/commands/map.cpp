#include <fmt/format.h>

#include <array>
#include <climits>
#include <iostream>

#include "cli/command.hpp"
#include "cli/terminal_text.hpp"
#include "content/inspect.hpp"
#include "content/tables/cell_text.hpp"
#include "content/text.hpp"
#include "core/files.hpp"
#include "troupe/grid.hpp"

namespace troupe::cli {
namespace {

struct MarkerStyle {
  const char* name;
  char letter;
};

MarkerStyle style_of(content::Marker::Kind kind) {
  constexpr std::array<MarkerStyle, 3> styles{{{"spawn", 'S'}, {"monster", 'M'}, {"portal", 'P'}}};
  return styles.at(static_cast<std::size_t>(kind));
}

std::size_t wall_count(const content::MapFile& file) {
  std::size_t walls = 0;
  for (const auto& [rule, count] : file.wall_rules) walls += count;
  return walls;
}

void draw_cells(const content::MapFile& file) {
  const grid::Map& map = *file.walls;
  const grid::Area bounds = map.bounds();
  std::string picture(map.size(), '#');
  const auto paint_floor = [&](grid::Area area, char letter) {
    area = overlap(area, bounds);
    for (int y = area.min.y; y <= area.max.y; ++y) {
      for (int x = area.min.x; x <= area.max.x; ++x) {
        if (!map.is_wall({x, y})) picture[map.index_of({x, y})] = letter;
      }
    }
  };
  paint_floor(bounds, '.');
  for (const auto& marker : file.markers) paint_floor(marker.area, style_of(marker.kind).letter);
  for (const auto& [name, cell] : file.arrivals) paint_floor({cell, cell}, 'A');
  for (int y = bounds.max.y; y >= bounds.min.y; --y) {
    std::cout.write(&picture[map.index_of({bounds.min.x, y})], bounds.width()) << '\n';
  }
}

void draw_map(const content::MapFile& file) {
  draw_cells(file);
  const auto [min, max] = file.walls->bounds();
  std::cout << fmt::format("\nx {} to {}, y {} to {}, {} walls\n", min.x, max.x, min.y, max.y,
                           wall_count(file));
  for (const auto& [rule, count] : file.wall_rules) {
    std::cout << fmt::format("  {} from {}\n", count, rule);
  }
  if (file.wall_rules.empty()) std::cout << "  no layer, tile or object is marked as a wall\n";
  if (!file.markers.empty() || !file.arrivals.empty()) {
    std::cout << "S spawn, M monster, P portal, A arrival\n";
  }
}

void print_map_json(const content::MapFile& file) {
  using Json = nlohmann::ordered_json;
  const auto corners = [](grid::Area area) {
    return Json{{"min", {area.min.x, area.min.y}}, {"max", {area.max.x, area.max.y}}};
  };
  Json shown = corners(file.walls->bounds());
  shown["walls"] = wall_count(file);
  shown["wall_rules"] = file.wall_rules;
  Json& objects = shown["objects"] = Json::array();
  for (const content::Marker& marker : file.markers) {
    objects.emplace_back(corners(marker.area))
        .update({{"class", style_of(marker.kind).name}, {"properties", marker.properties}});
  }
  for (const auto& [name, cell] : file.arrivals) {
    objects.emplace_back(corners({cell, cell})).update({{"class", "arrival"}, {"name", name}});
  }
  if (!file.notes.lines().empty()) shown["notes"] = file.notes.lines();
  std::cout << json_for_terminal(shown) << '\n';
}

std::vector<std::pair<grid::Cell, grid::Cell>> read_routes(const std::string& file) {
  const std::string contents = read_file(file);
  std::vector<std::pair<grid::Cell, grid::Cell>> routes;
  content::Problems problems;
  content::FileLocation place{file};
  for (std::string_view text = contents; !text.empty();) {
    ++place.line;
    const content::CellText line{content::trimmed(content::take_line(text))};
    if (line.text.empty() || line.text.starts_with('#')) continue;
    try {
      const std::vector<content::CellText> items = line.items();
      if (items.size() != 4) line.reject("is not x y x y");
      const auto at = [&](std::size_t i) {
        return static_cast<int>(items[i].whole(INT_MIN, INT_MAX));
      };
      routes.push_back({{at(0), at(1)}, {at(2), at(3)}});
    } catch (const content::ParseError& error) {
      problems.add(place, "", error.what());
    }
  }
  problems.throw_if_any();
  return routes;
}

void print_routes(const grid::Map& map, const std::string& file, bool as_json) {
  grid::PathFinder finder;
  std::vector<int> steps;
  for (const auto& [from, to] : read_routes(file)) {
    const auto path = finder.find(map, from, to);
    steps.push_back(path ? path->cells - 1 : -1);
    if (!as_json) std::cout << steps.back() << '\n';
  }
  if (as_json) std::cout << nlohmann::ordered_json{{"routes", steps}} << '\n';
}

int show_map(const Arguments& args) {
  std::optional<std::filesystem::path> folder;
  if (args.has("content")) folder = args.get<std::string>("content");
  const content::MapFile file = content::inspect_map(args.operands.front(), folder);
  const bool as_json = args.get<bool>("json");
  if (args.has("routes")) {
    print_routes(*file.walls, args.get<std::string>("routes"), as_json);
  } else {
    (as_json ? print_map_json : draw_map)(file);
  }
  for (const std::string& note : file.notes.lines())
    std::cerr << "note: " << escape_for_terminal(note) << '\n';
  return 0;
}

OptionGroups map_options() {
  return {{"Options",
           {option("content", "DIR", "A content folder whose settings.csv says what makes a wall."),
            option("routes", "FILE",
                   "Find paths instead of drawing. For each line `x y x y` in FILE, print the "
                   "steps of a shortest path, or -1."),
            flag("json", "Print the bounds, the wall count and the objects as JSON.")}}};
}

}  // namespace

Command map_command() {
  return {.name = "map",
          .operands = {"FILE"},
          .summary = "Draw a map, and say where its walls come from.",
          .options = map_options,
          .run = show_map};
}

}  // namespace troupe::cli
