#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/draft.hpp"
#include "content/rooms/ground.hpp"

namespace troupe::content {

/// The kinds whose layouts the tables describe. A room of any other kind may use both.
inline constexpr std::string_view world_kind = "world";
inline constexpr std::string_view battle_kind = "battle";

/// The kinds whose rules are all in a script. They need no map.
inline constexpr std::string_view script_kind = "script";
inline constexpr std::string_view service_kind = "service";

/// A blueprint that other tables are still adding to.
struct ListedRoom {
  Blueprint* blueprint = nullptr;
  FileLocation place;
  Ground* ground = nullptr;       ///< Null if it has no map, or that could not be read.
  std::vector<grid::Area> spawn;  ///< As the room list gives it.
  std::optional<bool> copies;     ///< The same.
  bool names_map = true;
};

/// The rows of rooms.csv, with their maps. Rooms that name the same file share one copy.
class RoomList {
 public:
  /// Reads the list into the draft's blueprints. An empty `kinds` allows any kind.
  RoomList(Draft& draft, Source& source, const WallNames& walls,
           const std::vector<std::string>& kinds);

  std::map<std::string, ListedRoom>& all() { return rooms_; }

  /// The room that a cell of another table names. Complains and returns null if there is none, or
  /// if it is of the kind `unfit`.
  ListedRoom* find(Row& row, std::string_view column, const std::string& name,
                   std::string_view unfit = {});

  /// Counts what is put into rooms, which a few rows can multiply. Throws Invalid past the limit.
  void count_placements(const FileLocation& place, std::size_t count);

  /// Decides of which rooms clients may open copies. Call it once they have their monsters.
  void limit_copies();

 private:
  void add(Row& row, Blueprint room, const std::string& map, const std::vector<grid::Area>& spawn,
           std::optional<bool> copies);
  Ground* shared_ground(Row& row, const std::string& name);

  Draft& draft_;
  Source& source_;
  const WallNames& walls_;
  std::map<std::string, ListedRoom> rooms_;
  std::map<std::string, std::optional<Ground>> grounds_;
  std::size_t placements_ = 0;
};

/// Fills in the world layouts from map objects, spawns.csv and portals.csv.
void read_worlds(Draft& draft, RoomList& rooms);

/// Fills in the battle layouts from battles.csv and waves.csv.
void read_battles(Draft& draft, RoomList& rooms);

}  // namespace troupe::content
