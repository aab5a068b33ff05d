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

/// Something that a player does again and again. docs/operate/bench.md describes the file.
struct Action {
  enum class Verb : std::uint8_t { move, travel, cast, deploy, chat, send, call };

  Verb verb = Verb::move;
  TimeSpan period{};
  std::optional<int> times;  ///< In each stay. Otherwise without end.

  std::vector<std::uint32_t> skills;  ///< Cast in turn. If empty, all that the player knows.
  double range = 8;                   ///< A cast names the nearest creature within this.
  std::optional<grid::Cell> at;       ///< Where to deploy. Otherwise anywhere allowed.
  std::string text;

  std::string name;  ///< Of a message or a call.
  Pattern value;
  std::string service;
  Pattern key;  ///< Follows the service's name in its address, unless it is nil.

  std::string label;  ///< Names it in a report, such as "race: send step".

  bool fits_any_kind() const {
    return verb == Verb::chat || verb == Verb::send || verb == Verb::call;
  }
};

/// Players who behave alike.
struct Group {
  std::string blueprint;
  int weight = 1;
  int players_per_room = 0;      ///< With 0, the server fills its public rooms of that name.
  std::optional<TimeSpan> stay;  ///< Then the player leaves and enters again.
  bool log_in_again = false;     ///< After each stay.
  std::vector<Action> actions;
};

struct Workload {
  std::string name;
  double seconds = 10;
  std::vector<Group> groups;

  struct Place {
    std::size_t group;
    int rank;  ///< Among the players of that group, from 0.
  };

  /// Deals the players out to the groups by weight.
  Place place_of(int player) const;
};

/// Both throw std::invalid_argument, which names the fault.
Workload parse_workload(const std::string& name, const std::string& json);

/// Reads the file of that name in the folder of built-in workloads, or else that path.
Workload load_workload(const std::string& name_or_path, const std::filesystem::path& built_in);

}  // namespace troupe::bots
