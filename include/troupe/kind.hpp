#pragma once

// Defining a kind of room. This header also includes all that the rules of a kind can use.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "troupe/combat.hpp"
#include "troupe/content.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"
#include "troupe/reason.hpp"
#include "troupe/simulation.hpp"
#include "troupe/wire.hpp"

namespace troupe::room {

/// What a room is created or restored from.
struct Origin {
  content::SharedBundle content;

  /// The room's row of `rooms.csv`. It is part of `content`.
  const content::Blueprint* blueprint = nullptr;

  int tick_ms = 0;  ///< The length of a tick. It never changes after the room is created.

  // These two start the room's random generator. They never change, and no client may see them.
  std::uint64_t seed = 0;
  Random::Key key{};

  int tick_hz = 0;  ///< If it is not 0, it is the exact tick rate, and `tick_ms` is rounded.
  RoomId room = 0;
  std::string address;  ///< A service's `name` or `name/key`. It is empty for any other room.
  Value params;         ///< OpenRoom::params. Kind::create gets them, but Kind::restore does not.

  TickLength tick_length() const { return {tick_ms, tick_hz}; }

  /// The room's generator in its first state. To restore it, take this and set the saved `state`.
  Random random() const { return {seed, key}; }
};

/// A scenario file that `troupe simulate` asks a kind to run.
struct Scenario {
  const nlohmann::json& file;
  std::filesystem::path path;
  content::SharedBundle content;  ///< It includes the tables that are written in the file.
  std::function<void(const nlohmann::ordered_json& event)> report;  ///< Call it with each event.
};

/// A kind of room: its name, and how to make its Simulation. Only `name`, `create` and `restore`
/// are required.
struct Kind {
  std::string name;  ///< As it is written in the `kind` column of `rooms.csv`.

  /// Raise it when the same inputs would give another state. A journal is replayed only under the
  /// version that wrote it.
  int rules_version = 1;

  /// Raise it when older code could not restore what Simulation::save() now writes. A room goes
  /// only to nodes that have its state's version or a later one.
  int state_version = 1;

  /// Makes a new room, at tick 0.
  std::function<std::unique_ptr<Simulation>(const Origin&)> create;

  /// Makes a room from what Simulation::save() wrote after `tick`. It must go on exactly as the
  /// saved room would have.
  std::function<std::unique_ptr<Simulation>(const Origin&, Tick tick, capnp::AnyPointer::Reader)>
      restore;

  /// Runs a scenario. If the file is wrong, it throws an error that names the cause.
  std::function<void(const Scenario&)> simulate;

  /// Lists whatever makes the content unfit for this kind's rules. Content with such problems is
  /// refused.
  std::function<std::vector<std::string>(const content::Bundle&)> check;

  /// Set it if the rules take their time from Origin::tick_length(), and so can tick 30 or 60 times
  /// a second. Otherwise the kind's rooms need a tick of whole milliseconds.
  bool takes_any_tick_rate = false;

  /// Chooses the tick length of a new room, in place of the one in its blueprint.
  std::function<TickLength(const content::Bundle&, const content::Blueprint&)> choose_tick;

  /// Set it if the kind's rooms are services. A service has an address and no players, sleeps in
  /// the database while it is idle, and keeps its state permanently.
  bool is_service = false;
};

/// The kinds that a program knows. It is filled in main(), and is constant afterwards.
class Registry {
 public:
  /// Replaces any kind of the same name.
  void add(const Kind& kind);

  /// Returns null if there is no such kind.
  const Kind* find(std::string_view name) const;

  std::vector<std::string> names() const;

  /// Whether there is such a kind, and its rooms are services.
  bool is_service(std::string_view name) const;

  /// What that kind's Kind::check finds wrong with the content.
  std::vector<std::string> problems_of(std::string_view kind, const content::Bundle& content) const;

  /// Throws content::InvalidContent, with the problems of all kinds, if there are any.
  void check(const content::Bundle& content) const;

 private:
  std::map<std::string, Kind, std::less<>> kinds_;
};

}  // namespace troupe::room
