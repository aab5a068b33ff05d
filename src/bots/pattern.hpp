#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "bots/script_mirror.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// A JSON value in a workload, in which objects such as `{"$between": [1, 6]}` stand for parts
/// that vary. docs/operate/bench.md lists them.
class Pattern {
 public:
  struct Context {
    Random& random;
    const ScriptMirror& mirror;
    const std::string& account;
    int count;  ///< How often the player has done this action in its stay.
  };

  /// Throws std::invalid_argument, which names the fault.
  explicit Pattern(const nlohmann::json& json = {});

  /// None if a path leads to nothing in the player's view or the room's state.
  std::optional<nlohmann::json> fill(const Context& context) const { return fill_(context); }

  /// What `fill` reads of the mirror.
  ScriptMirror::Parts needs() const { return needs_; }

 private:
  using Fill = std::function<std::optional<nlohmann::json>(const Context&)>;

  Fill compile(const nlohmann::json& json, int depth);
  Fill compile_variable(const std::string& name, const nlohmann::json& argument, int depth);

  ScriptMirror::Parts needs_{.state = false, .view = false};
  Fill fill_;
};

}  // namespace troupe::bots
