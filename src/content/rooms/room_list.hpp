#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/draft.hpp"
#include "content/rooms/room_map.hpp"

namespace troupe::content {

/// The kinds whose layouts the tables describe. A game's own kind may use both layouts.
inline constexpr std::string_view world_kind = "world";
inline constexpr std::string_view battle_kind = "battle";

/// The kinds whose rules are all in a script. They need no map.
inline constexpr std::string_view script_kind = "script";
inline constexpr std::string_view service_kind = "service";

/// A blueprint that other tables are still adding to.
struct ListedRoom {
  Blueprint* blueprint = nullptr;
  FileLocation location;
  RoomMap* room_map = nullptr;    ///< Null if it has no map, or that could not be read.
  std::vector<grid::Area> spawn;  ///< The cell of rooms.csv, which may be empty.
  std::optional<bool> copies;     ///< The cell of rooms.csv, which may be empty.
  bool names_map = true;
};

/// The rows of rooms.csv, with their maps. Rooms that name the same file share one copy.
class RoomList {
 public:
  /// Reads the list into the draft's blueprints. An empty `kinds` allows any kind.
  RoomList(Draft& draft, Source& source, const WallNames& walls,
           const std::vector<std::string>& kinds);

  std::map<std::string, ListedRoom>& all() { return rooms_; }

  /// Finds the room that a cell of another table names. Reports a problem and returns null if there
  /// is no such room, or if it is of `excluded_kind`.
  ListedRoom* find(Row& row, std::string_view column, const std::string& name,
                   std::string_view excluded_kind = {});

  /// Counts the objects that are put into rooms, since a few rows can make very many. Throws
  /// InvalidContent past the limit.
  void count_placements(const FileLocation& location, std::size_t count);

  /// Decides which rooms clients may open copies of. Call it after the monsters have been added.
  void decide_copies();

 private:
  void add(Row& row, Blueprint room, const std::string& map, const std::vector<grid::Area>& spawn,
           std::optional<bool> copies);
  RoomMap* shared_map(Row& row, const std::string& name);

  Draft& draft_;
  Source& source_;
  const WallNames& walls_;
  std::map<std::string, ListedRoom> rooms_;
  std::map<std::string, std::optional<RoomMap>> maps_;
  std::size_t placements_ = 0;
};

/// Fills in the world layouts from map objects, spawns.csv and portals.csv.
void read_worlds(Draft& draft, RoomList& rooms);

/// Fills in the battle layouts from battles.csv and waves.csv.
void read_battles(Draft& draft, RoomList& rooms);

}  // namespace troupe::content
