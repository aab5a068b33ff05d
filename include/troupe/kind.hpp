#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "troupe/combat.hpp"
#include "troupe/content.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"
#include "troupe/reason.hpp"
#include "troupe/simulation.hpp"
#include "troupe/wire.hpp"

namespace troupe::room {

/// What a room is made from.
struct Origin {
  content::SharedBundle content;
  const content::Blueprint* blueprint = nullptr;  ///< Lives in `content`.
  int tick_ms = 0;                                ///< Fixed at creation.

  // Both are secret, and the same for all of the room's life.
  std::uint64_t seed = 0;
  Random::Key key{};

  int tick_hz = 0;  ///< If it is not 0, it is the exact rate, and `tick_ms` is rounded.
  RoomId room = 0;
  std::string address;  ///< A service's `name` or `name/key`. Empty for a room with players.
  Value params;         ///< What its opener gave. Only `create` gets them.

  TickLength tick_length() const { return {tick_ms, tick_hz}; }

  /// The room's generator as it starts. To restore it, take this and set the saved `state`.
  Random random() const { return {seed, key}; }
};

/// A scenario file to run without a network.
struct Scenario {
  const nlohmann::json& file;
  std::filesystem::path path;
  content::SharedBundle content;  ///< Has the file's inline tables.
  std::function<void(const nlohmann::ordered_json& event)> report;
};

/// A kind of room, such as a world or a battle.
struct Kind {
  std::string name;

  /// Raise it when the same inputs would give another state. A journal replays only under the
  /// version that wrote it.
  int rules_version = 1;

  /// Raise it when older code could not restore what save() writes. Rooms go only to nodes that
  /// have their state's version or a later one.
  int state_version = 1;

  std::function<std::unique_ptr<Simulation>(const Origin&)> create;

  /// Continues from what save() wrote after `tick`, exactly as the saved room would have.
  std::function<std::unique_ptr<Simulation>(const Origin&, Tick tick, capnp::AnyPointer::Reader)>
      restore;

  /// Throws an error that names the cause if the file is wrong. May be empty.
  std::function<void(const Scenario&)> simulate;

  /// Lists what is wrong with content that has loaded, for this kind's rules. May be empty.
  std::function<std::vector<std::string>(const content::Bundle&)> check;

  /// Whether its rules go by Origin::tick_length(), and so can tick 30 or 60 times a second. If
  /// not, its rooms need a tick of whole milliseconds.
  bool takes_any_tick_rate = false;

  /// Gives a new room another tick than its row has. May be empty.
  std::function<TickLength(const content::Bundle&, const content::Blueprint&)> choose_tick;

  /// Whether its rooms are services: they have an address and no players, sleep in the store when
  /// idle, and keep their state for good.
  bool is_service = false;
};

/// The origin of a new room, with the tick that its kind chooses. `blueprint` lives in `content`.
inline Origin make_origin(const Kind& kind, const content::SharedBundle& content,
                          const content::Blueprint& blueprint) {
  const TickLength tick =
      kind.choose_tick ? kind.choose_tick(*content, blueprint) : blueprint.tick_length();
  return {.content = content, .blueprint = &blueprint, .tick_ms = tick.ms, .tick_hz = tick.hz};
}

/// The kinds that a program knows. It is filled in main() and constant afterwards.
class Registry {
 public:
  void add(const Kind& kind) { kinds_[kind.name] = kind; }

  const Kind* find(std::string_view name) const {
    const auto found = kinds_.find(name);
    return found == kinds_.end() ? nullptr : &found->second;
  }

  bool is_service(std::string_view name) const {
    const Kind* kind = find(name);
    return kind != nullptr && kind->is_service;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    names.reserve(kinds_.size());
    for (const auto& [name, kind] : kinds_) names.push_back(name);
    return names;
  }

  /// What the kind finds wrong with the content, such as an effect that this program lacks.
  std::vector<std::string> problems_of(std::string_view kind,
                                       const content::Bundle& content) const {
    const Kind* found = find(kind);
    return found != nullptr && found->check ? found->check(content) : std::vector<std::string>();
  }

  /// Throws content::InvalidContent with all that the kinds find wrong.
  void check(const content::Bundle& content) const {
    std::vector<std::string> problems;
    for (const auto& [name, kind] : kinds_) {
      for (std::string& problem : problems_of(name, content))
        problems.push_back(std::move(problem));
    }
    for (const auto& [name, room] : content.blueprints) {
      const Kind* kind = find(room.kind);
      if (room.tick_hz == 0 || kind == nullptr || kind->takes_any_tick_rate) continue;
      problems.push_back("rooms.csv: tick_hz: \"" + name + "\" is of the kind " + room.kind +
                         ", which needs a tick of whole milliseconds, such as 20, 25 or 50 Hz");
    }
    if (!problems.empty()) throw content::InvalidContent(std::move(problems));
  }

 private:
  std::map<std::string, Kind, std::less<>> kinds_;
};

}  // namespace troupe::room
