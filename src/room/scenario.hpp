#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <vector>

#include "room/field.hpp"
#include "troupe/kind.hpp"

/// Reading scenario files, and reporting their events, for `troupe simulate`.
namespace troupe::room {

/// Reads the parts of a scenario that every kind with a map has, and runs its ticks.
struct ScenarioRunner {
  /// `events` are the names that the scenario's `check` may list.
  ScenarioRunner(const Scenario& source, Field::Words events, int default_tick_ms);

  /// First reads every input with `read(field)`, so that a wrong one stops the run before it
  /// starts. Then calls `step(tick, inputs, events)` for each tick, which must append the tick's
  /// events to a JSON list.
  template <class Read, class Step>
  void run(Read read, Step step) const {
    std::map<Tick, std::vector<std::invoke_result_t<Read, Field>>> inputs;
    for (const Field& input : file.items("inputs")) {
      inputs[input["tick"].integer(1)].push_back(read(input));
    }
    for (Tick tick = 1; tick <= ticks; ++tick) {
      auto events = nlohmann::ordered_json::array();
      step(tick, inputs[tick], events);
      inputs.erase(tick);
      for (const auto& event : events) scenario.report(event);
    }
  }

  const Scenario& scenario;
  Field file;
  Field room;
  /// The blueprint that `room` names, if any, with the scenario's own map and tick length.
  content::Blueprint blueprint;
  std::uint64_t seed = 0;
  Tick ticks = 0;
};

/// An event with only its tick and its name, for the caller to add to.
nlohmann::ordered_json event_report(Tick tick, const char* event);

/// Writes each amount in the form `gold:500`.
std::vector<std::string> texts_of(const Amounts& amounts);

}  // namespace troupe::room
