#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <vector>

#include "room/field.hpp"
#include "troupe/kind.hpp"

/// Reading scenario files and reporting their events, for every kind of room.
namespace troupe::room {

/// What the scenarios of all kinds have in common.
struct ScenarioRunner {
  /// `events` are those that `check` may name.
  ScenarioRunner(const Scenario& source, Field::Words events, int default_tick_ms);

  /// Reads every input with `read(field)`, so that a wrong one stops the run before it starts. Then
  /// `play(tick, inputs, events)` runs each tick and appends its events to a JSON list.
  template <class Read, class Play>
  void run(Read read, Play play) const {
    std::map<Tick, std::vector<std::invoke_result_t<Read, Field>>> inputs;
    for (const Field& input : file.items("inputs")) {
      inputs[input["tick"].integer(1)].push_back(read(input));
    }
    for (Tick tick = 1; tick <= ticks; ++tick) {
      auto events = nlohmann::ordered_json::array();
      play(tick, inputs[tick], events);
      inputs.erase(tick);
      for (const auto& event : events) scenario.report(event);
    }
  }

  const Scenario& scenario;
  Field file;
  Field room;
  /// The content's blueprint that `room` names, if any, with the file's `map` and `tick_ms`.
  content::Blueprint blueprint;
  std::uint64_t seed = 0;
  Tick ticks = 0;
};

nlohmann::ordered_json event_report(Tick tick, const char* event);

/// Each as `gold:500`.
std::vector<std::string> texts_of(const Amounts& amounts);

}  // namespace troupe::room
