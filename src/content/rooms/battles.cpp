#include <algorithm>

#include "content/rooms/room_list.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

Column paths_column(std::vector<std::vector<Point>>& field) {
  return column::of("paths", field, &CellText::paths, [](const auto& paths) {
    auto shown = nlohmann::ordered_json::array();
    for (const std::vector<Point>& path : paths) {
      auto& points = shown.emplace_back();
      for (const auto& [x, y] : path) points.push_back({static_cast<int>(x), static_cast<int>(y)});
    }
    return shown;
  });
}

Column deploy_rows_column(std::vector<int>& field) {
  const auto read = [](const CellText& value) {
    std::vector<int> rows;
    for (const CellText& item : value.items()) {
      rows.push_back(static_cast<int>(item.whole(-limits::coordinate, limits::coordinate)));
    }
    return rows;
  };
  return column::of("deploy_rows", field, read, std::identity());
}

void check_against_map(Row& row, const BattleLayout& battle, const grid::Map& map) {
  for (const int y : battle.deploy_rows) {
    if (!map.bounds().contains({map.bounds().min.x, y})) {
      row.report("deploy_rows", fmt::format("{} is outside the map", y));
    }
  }
  for (const std::vector<Point>& path : battle.paths) {
    for (const auto& [x, y] : path) {
      if (!map.bounds().contains({static_cast<int>(x), static_cast<int>(y)})) {
        row.report("paths", fmt::format("{} {} is outside the map", x, y));
      }
    }
  }
}

// Returns the rooms that have a row.
std::set<std::string> read_battle_table(Draft& draft, RoomList& rooms) {
  using namespace column;
  std::set<std::string> named;
  std::string name;
  BattleLayout battle;
  const auto accept = [&](Row& row) {
    named.insert(name);
    draft.check_references(row, "operators", battle.operators, draft.bundle.operators, "operators");
    if (!row.has("max_cost")) battle.max_cost = std::max(battle.max_cost, battle.cost);
    if (battle.cost > battle.max_cost) {
      row.report("cost", fmt::format("{} is above max_cost, {}", battle.cost, battle.max_cost));
    }
    ListedRoom* room = rooms.find(row, "room", name, world_kind);
    if (room == nullptr) return;
    if (room->room_map != nullptr) check_against_map(row, battle, room->room_map->map());
    room->blueprint->battle = battle;
  };
  draft.read({"battles",
              {
                  required(text("room", name)),
                  required(paths_column(battle.paths)),
                  required(deploy_rows_column(battle.deploy_rows)),
                  required(references("operators", battle.operators)),
                  whole("base_hp", battle.base_hp, 1),
                  whole("cost", battle.cost),
                  number("cost_regen", battle.cost_regen, limits::integer),
                  whole("max_cost", battle.max_cost),
                  whole("max_operators", battle.max_operators, 1, limits::list_items),
                  whole("score", battle.score),
                  rewards(battle.rewards),
                  duration("wait", battle.wait),
              },
              accept});
  return named;
}

struct Wave {
  std::string room;
  EnemyId enemy = 0;
  Duration at;
  int count = 1;
  Duration every;
  int path = 1;

  Duration time_of(int index) const {
    return {at.ticks + every.ticks * index, at.microseconds + every.microseconds * index};
  }
};

void check_wave(Row& row, const Wave& wave, const BattleLayout& battle) {
  if (!battle.paths.empty() && static_cast<std::size_t>(wave.path) > battle.paths.size()) {
    row.report("path", fmt::format("{} is past the last of the battle's {} paths", wave.path,
                                   battle.paths.size()));
  }
  const Duration last = wave.time_of(wave.count - 1);
  if (last.ticks > limits::ticks || last.microseconds > std::int64_t{limits::seconds} * 1'000'000) {
    row.report("count", fmt::format("the last of {} would come after {} s or {} ticks", wave.count,
                                    limits::seconds, limits::ticks));
  }
  if (battle.arrivals.size() + wave.count > limits::creatures) {
    row.report("count", fmt::format("{} more would take the battle past {} enemies", wave.count,
                                    limits::creatures));
  }
}

// Returns the rooms that have a row.
std::set<std::string> read_waves(Draft& draft, RoomList& rooms) {
  using namespace column;
  std::set<std::string> named;
  Wave wave;
  const auto accept = [&](Row& row) {
    named.insert(wave.room);
    draft.check_reference(row, "enemy", wave.enemy, draft.bundle.enemies, "enemies");
    ListedRoom* room = rooms.find(row, "room", wave.room, world_kind);
    if (room == nullptr) return;
    BattleLayout& battle = room->blueprint->battle;
    check_wave(row, wave, battle);
    if (!row.is_valid()) return;
    rooms.count_placements(row.location(), wave.count);
    for (int index = 0; index < wave.count; ++index) {
      battle.arrivals.push_back(
          {wave.time_of(index), wave.enemy, static_cast<std::size_t>(wave.path - 1)});
    }
  };
  draft.read({"waves",
              {
                  required(text("room", wave.room)),
                  required(whole("enemy", wave.enemy, 1, limits::id)),
                  duration("at", wave.at),
                  whole("count", wave.count, 1, limits::creatures),
                  duration("every", wave.every),
                  whole("path", wave.path, 1, limits::list_items),
              },
              accept,
              false});
  return named;
}

void expect_every_battle(Draft& draft, RoomList& rooms, std::string_view table,
                         const std::set<std::string>& named) {
  if (draft.unknown_tables.contains(table)) return;
  for (const auto& [name, room] : rooms.all()) {
    if (room.blueprint->kind != battle_kind || named.contains(name)) continue;
    draft.problems.add(room.location, "name",
                       fmt::format("{} is a battle with no row in {}.csv", in_quotes(name), table));
  }
}

}  // namespace

void read_battles(Draft& draft, RoomList& rooms) {
  expect_every_battle(draft, rooms, "battles", read_battle_table(draft, rooms));
  expect_every_battle(draft, rooms, "waves", read_waves(draft, rooms));
}

}  // namespace troupe::content
