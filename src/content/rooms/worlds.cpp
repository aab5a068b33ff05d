#include <algorithm>

#include "content/rooms/room_list.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

// Fills in the layouts of worlds. A monster or portal object in a map is read like a row of
// spawns.csv or portals.csv. Its `room` and `at` come from the map and its position there.
class WorldReader {
 public:
  WorldReader(Draft& draft, RoomList& rooms) : draft_(draft), rooms_(rooms) {}

  void read() {
    const Table spawns = spawns_table();
    const Table portals = portals_table();
    for (auto& [name, room] : rooms_.all()) {
      if (room.room_map == nullptr || room.blueprint->kind == battle_kind) continue;
      rooms_.count_placements(room.location, room.room_map->file().markers.size());
      place_players(room);
      if (room.room_map->file().markers.empty()) continue;
      RowReader spawn_rows(spawns, draft_.problems);
      RowReader portal_rows(portals, draft_.problems);
      for (const Marker& marker : room.room_map->file().markers) {
        if (marker.kind == Marker::Kind::monster) read_marker(spawn_rows, name, marker);
        if (marker.kind == Marker::Kind::portal) read_marker(portal_rows, name, marker);
      }
    }
    draft_.read(spawns);
    draft_.read(portals);
    for (const auto& [name, room] : rooms_.all()) check_crowding(room);
  }

 private:
  Table spawns_table() {
    using namespace column;
    return {"spawns",
            {
                required(text("room", room_name_)),
                required(whole("monster", group_.monster, 1, limits::id)),
                required(areas("at", at_)),
                whole("count", group_.count, 1, limits::creatures),
                flag("respawn_anew", group_.respawn_anew),
            },
            [this](Row& row) { add_monsters(row); },
            false};
  }

  Table portals_table() {
    using namespace column;
    return {"portals",
            {
                required(text("room", room_name_)),
                required(areas("at", at_)),
                required(text("to", destination_)),
                text("arrival", arrival_),
            },
            [this](Row& row) { add_portals(row); },
            false};
  }

  // An unknown property is ignored, since it may be for another tool. But one that is a single
  // letter away from a known property is reported as a typo.
  static void read_marker(RowReader& rows, const std::string& room, const Marker& marker) {
    const auto [min, max] = marker.area;
    std::vector<std::pair<std::string, std::string>> cells{
        {"room", room}, {"at", fmt::format("{} {} to {} {}", min.x, min.y, max.x, max.y)}};
    for (const auto& [name, value] : marker.properties) {
      const std::string& nearest = rows.headings().nearest(name).name;
      const bool is_typo = nearest.size() > 4 && typos_between(name, nearest) == 1;
      if (is_typo || rows.headings().find(name) != nullptr) cells.emplace_back(name, value);
    }
    rows.read_named(marker.location, cells);
  }

  void place_players(ListedRoom& room) {
    RoomMap& room_map = *room.room_map;
    Row row(room.location, draft_.problems);
    std::vector<grid::Area> areas = room.spawn;
    bool is_stated = !areas.empty();
    for (const Marker& marker : room.room_map->file().markers) {
      if (marker.kind != Marker::Kind::spawn || !room.spawn.empty()) continue;
      is_stated = true;
      Row object(marker.location, draft_.problems);
      std::ranges::copy(room_map.on_floor(object, "spawn", {marker.area}),
                        std::back_inserter(areas));
    }
    if (!is_stated && room.blueprint->kind == world_kind && !room_map.map().is_floor({0, 0})) {
      row.report("spawn",
                 "0 0, the default, is in a wall or outside the map; give a spawn here, or a "
                 "spawn object in the map");
    }
    room.blueprint->world.spawn = room_map.spawn_in(row, "spawn", areas, 1);
  }

  // The room of the row, or null if nothing can be placed in it.
  const ListedRoom* room_with_map(Row& row) {
    const ListedRoom* room = rooms_.find(row, "room", room_name_, battle_kind);
    if (room == nullptr) return nullptr;
    if (!room->names_map) row.report("room", in_quotes(room_name_) + " has no map");
    return room->room_map != nullptr ? room : nullptr;
  }

  void add_monsters(Row& row) {
    draft_.check_reference(row, "monster", group_.monster, draft_.bundle.monsters, "monsters");
    const ListedRoom* room = room_with_map(row);
    if (room == nullptr) return;
    group_.spawn = room->room_map->spawn_in(row, "at", at_, group_.count);
    room->blueprint->world.monsters.push_back(group_);
  }

  void check_crowding(const ListedRoom& room) {
    int monsters = 0;
    for (const MonsterGroup& group : room.blueprint->world.monsters) monsters += group.count;
    if (monsters == 0) return;
    RoomMap& room_map = *room.room_map;
    const int fit =
        room_map.floor_cells(room_map.map().bounds(), std::min(monsters, limits::creatures) + 1) -
        1;
    if (monsters <= fit) return;
    draft_.problems.add(room.location, "name",
                        fmt::format("{} has {} monsters, and can hold at most {}",
                                    in_quotes(room.blueprint->name), monsters, std::max(fit, 0)));
  }

  void add_portals(Row& row) {
    const ListedRoom* room = room_with_map(row);
    const ListedRoom* destination = rooms_.find(row, "to", destination_);
    if (destination != nullptr && destination->blueprint->kind == service_kind &&
        !destination->blueprint->script.empty()) {
      row.report("to", in_quotes(destination_) + " is a service, which no player can enter");
    }
    if (!arrival_.empty() && destination != nullptr && !destination->names_map) {
      row.report("arrival", in_quotes(destination_) + " has no map to arrive in");
    }
    std::optional<grid::Cell> arrival;
    if (!arrival_.empty() && destination != nullptr && destination->room_map != nullptr) {
      arrival = arrival_in(row, *destination->room_map);
    }
    if (room == nullptr) return;
    for (const grid::Area area : room->room_map->on_floor(row, "at", at_)) {
      room->blueprint->world.portals.push_back({area, destination_, arrival});
    }
  }

  std::optional<grid::Cell> arrival_in(Row& row, RoomMap& room_map) const {
    grid::Cell cell;
    try {
      const auto& arrivals = room_map.file().arrivals;
      const auto named = arrivals.find(arrival_);
      cell = named != arrivals.end() ? named->second : CellText{arrival_}.cell();
    } catch (const ParseError&) {
      row.report("arrival", fmt::format("{} is neither a cell such as 3 -4 nor the name of an "
                                        "arrival object in the map of {}",
                                        in_quotes(arrival_), in_quotes(destination_)));
      return std::nullopt;
    }
    room_map.on_floor(row, "arrival", {{cell, cell}});
    return cell;
  }

  Draft& draft_;
  RoomList& rooms_;

  // The row being read.
  std::string room_name_;
  std::vector<grid::Area> at_;
  MonsterGroup group_;
  std::string destination_;
  std::string arrival_;
};

}  // namespace

void read_worlds(Draft& draft, RoomList& rooms) {
  WorldReader(draft, rooms).read();
}

}  // namespace troupe::content
