#include <algorithm>

#include "content/rooms/room_list.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

// A monster or portal object of a map is read as a row of spawns.csv or portals.csv, whose `room`
// and `at` it gets from where it lies.
class WorldReader {
 public:
  WorldReader(Draft& draft, RoomList& rooms) : draft_(draft), rooms_(rooms) {}

  void read() {
    const Table spawns = spawns_table();
    const Table portals = portals_table();
    for (auto& [name, room] : rooms_.all()) {
      if (room.ground == nullptr || room.blueprint->kind == battle_kind) continue;
      rooms_.count_placements(room.place, room.ground->file().markers.size());
      place_players(room);
      if (room.ground->file().markers.empty()) continue;
      RowReader spawn_rows(spawns, draft_.problems);
      RowReader portal_rows(portals, draft_.problems);
      for (const Marker& marker : room.ground->file().markers) {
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

  // Other tools' properties are left alone, but one that is a letter off one of ours is a typo.
  static void read_marker(RowReader& rows, const std::string& room, const Marker& marker) {
    const auto [min, max] = marker.area;
    std::vector<std::pair<std::string, std::string>> cells{
        {"room", room}, {"at", fmt::format("{} {} to {} {}", min.x, min.y, max.x, max.y)}};
    for (const auto& [name, value] : marker.properties) {
      const std::string& nearest = rows.headings().nearest(name).name;
      const bool is_typo = nearest.size() > 4 && typos_between(name, nearest) == 1;
      if (is_typo || rows.headings().find(name) != nullptr) cells.emplace_back(name, value);
    }
    rows.read_named(marker.place, cells);
  }

  void place_players(ListedRoom& room) {
    Ground& ground = *room.ground;
    Row row(room.place, draft_.problems);
    std::vector<grid::Area> areas = room.spawn;
    bool is_stated = !areas.empty();
    for (const Marker& marker : room.ground->file().markers) {
      if (marker.kind != Marker::Kind::spawn || !room.spawn.empty()) continue;
      is_stated = true;
      Row object(marker.place, draft_.problems);
      std::ranges::copy(ground.on_floor(object, "spawn", {marker.area}), std::back_inserter(areas));
    }
    if (!is_stated && room.blueprint->kind == world_kind && !ground.map().is_floor({0, 0})) {
      row.complain("spawn",
                   "0 0, the default, is in a wall or outside the map; give a spawn here, or a "
                   "spawn object in the map");
    }
    room.blueprint->world.spawn = ground.spawn_in(row, "spawn", areas, 1);
  }

  // The room of the row, or null if nothing can be placed in it.
  const ListedRoom* room_with_map(Row& row) {
    const ListedRoom* room = rooms_.find(row, "room", room_name_, battle_kind);
    if (room == nullptr) return nullptr;
    if (!room->names_map) row.complain("room", in_quotes(room_name_) + " has no map");
    return room->ground != nullptr ? room : nullptr;
  }

  void add_monsters(Row& row) {
    draft_.check_reference(row, "monster", group_.monster, draft_.bundle.monsters, "monsters");
    const ListedRoom* room = room_with_map(row);
    if (room == nullptr) return;
    group_.spawn = room->ground->spawn_in(row, "at", at_, group_.count);
    room->blueprint->world.monsters.push_back(group_);
  }

  void check_crowding(const ListedRoom& room) {
    int monsters = 0;
    for (const MonsterGroup& group : room.blueprint->world.monsters) monsters += group.count;
    if (monsters == 0) return;
    Ground& ground = *room.ground;
    const int fit =
        ground.floor_cells(ground.map().bounds(), std::min(monsters, limits::creatures) + 1) - 1;
    if (monsters <= fit) return;
    draft_.problems.add(room.place, "name",
                        fmt::format("{} has {} monsters, and can hold at most {}",
                                    in_quotes(room.blueprint->name), monsters, std::max(fit, 0)));
  }

  void add_portals(Row& row) {
    const ListedRoom* room = room_with_map(row);
    const ListedRoom* destination = rooms_.find(row, "to", destination_);
    if (destination != nullptr && destination->blueprint->kind == service_kind &&
        !destination->blueprint->script.empty()) {
      row.complain("to", in_quotes(destination_) + " is a service, which no player can enter");
    }
    if (!arrival_.empty() && destination != nullptr && !destination->names_map) {
      row.complain("arrival", in_quotes(destination_) + " has no map to arrive in");
    }
    std::optional<grid::Cell> arrival;
    if (!arrival_.empty() && destination != nullptr && destination->ground != nullptr) {
      arrival = arrival_in(row, *destination->ground);
    }
    if (room == nullptr) return;
    for (const grid::Area area : room->ground->on_floor(row, "at", at_)) {
      room->blueprint->world.portals.push_back({area, destination_, arrival});
    }
  }

  std::optional<grid::Cell> arrival_in(Row& row, Ground& ground) const {
    grid::Cell cell;
    try {
      const auto& arrivals = ground.file().arrivals;
      const auto named = arrivals.find(arrival_);
      cell = named != arrivals.end() ? named->second : CellText{arrival_}.cell();
    } catch (const ParseError&) {
      row.complain("arrival", fmt::format("{} is neither a cell such as 3 -4 nor the name of an "
                                          "arrival object in the map of {}",
                                          in_quotes(arrival_), in_quotes(destination_)));
      return std::nullopt;
    }
    ground.on_floor(row, "arrival", {{cell, cell}});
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
