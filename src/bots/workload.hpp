#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bots/clock.hpp"
#include "bots/pattern.hpp"
#include "troupe/grid.hpp"

namespace troupe::bots {

/// Something that a simulated player does repeatedly. docs/operate/bench.md describes the file.
struct Action {
  enum class Type : std::uint8_t { move, travel, cast, deploy, chat, send, call };

  Type type = Type::move;
  TimeSpan period{};
  std::optional<int> times;  ///< How often in each visit. If empty, without end.

  /// They are cast in turn. If empty, all that the player knows.
  std::vector<std::uint32_t> skills;
  double range = 8;              ///< A cast aims at the nearest creature within this range.
  std::optional<grid::Cell> at;  ///< Where to deploy. If empty, on a random allowed cell.
  std::string text;

  std::string name;  ///< The name of a message or a call.
  Pattern value;
  std::string service;
  Pattern key;  ///< Follows the service's name in its address, unless it is nil.

  std::string label;  ///< Its name in a report, such as "race: send step".

  bool fits_any_kind() const {
    return type == Type::chat || type == Type::send || type == Type::call;
  }
};

/// A group of players who behave alike.
struct Group {
  std::string blueprint;
  int weight = 1;
  int players_per_room = 0;              ///< With 0, the players join the blueprint's public rooms.
  std::optional<TimeSpan> visit_length;  ///< After this, the player leaves and enters again.
  bool log_in_again = false;             ///< Whether it logs in again after each visit.
  std::vector<Action> actions;
};

/// What the simulated players of a run do.
struct Workload {
  std::string name;
  double seconds = 10;
  std::vector<Group> groups;

  struct GroupSlot {
    std::size_t group;
    int index_in_group;  ///< Counted from 0.
  };

  /// Assigns a player to a group, in proportion to the groups' weights.
  GroupSlot slot_of(int player) const;
};

/// This and load_workload() throw std::invalid_argument, which names the fault.
Workload parse_workload(const std::string& name, const std::string& json);

/// Reads the built-in workload of that name, or else the file at that path.
Workload load_workload(const std::string& name_or_path, const std::filesystem::path& built_in);

}  // namespace troupe::bots
