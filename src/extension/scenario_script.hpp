#pragma once

#include <optional>
#include <stdexcept>

#include "room/field.hpp"
#include "room/scenario.hpp"

namespace troupe::extension {

/// Fails at a key that the scenario of a world or a battle cannot have.
inline void check_scenario_keys(const room::Field& file) {
  file.allow_only({"room", "skills", "buffs", "monsters", "monster_skills", "operators", "enemies",
                   "creatures", "inputs", "ticks", "check", "expect"});
}

/// Runs the script of a scenario's room, if its blueprint has one. Its hooks, its timers and its
/// `tick` handler run.
template <class Script, class State>
class ScenarioScript {
 public:
  /// The script is added to the state's extensions.
  ScenarioScript(State& state, std::uint64_t seed) {
    if (state.blueprint->script.empty()) return;
    room::Origin origin{state.content, state.blueprint, state.tick_ms, seed};
    origin.tick_hz = state.tick_length.hz;
    script_.emplace(state).create_host(origin);
    state.extensions.push_back(&*script_);
  }

  void begin_tick(Tick tick) {
    tick_ = tick;
    effects_.clear();
    if (script_) script_->host().start_tick(tick, effects_);
  }

  /// Reports what the script printed. Throws if a handler failed.
  void end_tick(nlohmann::ordered_json& events) {
    if (script_) script_->host().end_tick();
    for (const room::Effects::LogLine& line : effects_.log) {
      if (line.is_error) throw std::runtime_error(line.text);
      events.push_back(room::event_report(tick_, "print"));
      events.back()["text"] = line.text;
    }
  }

 private:
  std::optional<Script> script_;
  room::Effects effects_;
  Tick tick_ = 0;
};

}  // namespace troupe::extension
