#include "room/scenario.hpp"

#include <fmt/format.h>

#include "content/load.hpp"

namespace troupe::room {
namespace {

constexpr int max_scenario_tick_ms = 60'000;
constexpr int max_scenario_hz = 60;
constexpr std::size_t max_inline_side = content::limits::map_side;

// Rows run from the top, and (0, 0) is at the bottom left.
grid::Map inline_map(const Field& field) {
  const std::vector<Field> rows = field.items();
  const std::size_t width = rows.empty() ? 0 : rows.front().text().size();
  if (width == 0 || std::max(width, rows.size()) > max_inline_side) {
    field.fail(fmt::format("must have from 1 to {} rows and columns", max_inline_side));
  }
  grid::Map map({{0, 0}, {static_cast<int>(width) - 1, static_cast<int>(rows.size()) - 1}});
  int y = map.bounds().max.y;
  for (const Field& row : rows) {
    const std::string cells = row.text();
    if (cells.size() != width) row.fail(fmt::format("must have {} cells like the first", width));
    for (int x = 0; x <= map.bounds().max.x; ++x) {
      if (cells[x] == '#') map.set_wall({x, y});
    }
    --y;
  }
  return map;
}

grid::Map open_ground(const Field& size) {
  if (size.items().size() != 2) size.fail("must be [width, height]");
  const auto last = [&](int axis) -> int {
    return size.items()[axis].integer(1, max_inline_side) - 1;
  };
  return grid::Map({{0, 0}, {last(0), last(1)}});
}

std::shared_ptr<const grid::Map> scenario_map(const Scenario& scenario, const Field& room) {
  if (!room.find("map") && room.find("size")) {
    return std::make_shared<grid::Map>(open_ground(room["size"]));
  }
  const Field map = room["map"];
  if (!map.json().is_string()) return std::make_shared<grid::Map>(inline_map(map));
  const std::filesystem::path beside = scenario.path.parent_path() / map.text();
  return std::make_shared<grid::Map>(
      content::load_map_file(exists(beside) ? beside : std::filesystem::path(map.text())));
}

}  // namespace

ScenarioRunner::ScenarioRunner(const Scenario& source, Field::Words events, int default_tick_ms)
    : scenario(source),
      file(source.file),
      room(file["room"]),
      blueprint{.tick_ms = default_tick_ms},
      ticks(file["ticks"].integer(0, content::limits::ticks)) {
  for (const Field& event : file.items("check")) event.choice(events);

  if (const auto name = room.find("blueprint")) {
    const auto named = source.content->blueprints.find(name->text());
    if (named == source.content->blueprints.end() || named->second.kind != room["kind"].text()) {
      name->fail("the content has no such room of this kind");
    }
    blueprint = named->second;
  }
  if (!blueprint.map || room.find("map") || room.find("size")) {
    blueprint.map = scenario_map(source, room);
  }
  TickLength tick = blueprint.tick_length();
  if (const auto ms = room.find("tick_ms")) tick = ms->integer(1, max_scenario_tick_ms);
  if (const auto hz = room.find("tick_hz")) {
    if (room.find("tick_ms")) hz->fail("cannot go with tick_ms");
    tick = TickLength::of_hz(hz->integer(1, max_scenario_hz));
  }
  blueprint.tick_ms = tick.ms;
  blueprint.tick_hz = tick.hz;
  if (const auto number = room.find("seed")) {
    if (!number->json().is_number_integer()) number->fail("must be a whole number");
    seed = number->json().get<std::uint64_t>();
  }
}

nlohmann::ordered_json event_report(Tick tick, const char* event) {
  return {{"tick", tick}, {"event", event}};
}

std::vector<std::string> texts_of(const Amounts& amounts) {
  std::vector<std::string> texts;
  texts.reserve(amounts.size());
  for (const Amount& item : amounts) texts.push_back(fmt::format("{}:{}", item.name, item.amount));
  return texts;
}

}  // namespace troupe::room
