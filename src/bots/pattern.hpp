#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "troupe/client.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// A template for a JSON value in a workload. Objects such as `{"$between": [1, 6]}` are replaced
/// each time that it is filled. docs/operate/bench.md lists them.
class Pattern {
 public:
  struct Context {
    Random& random;
    const ScriptMirror& mirror;
    const std::string& account;
    int count;  ///< How often the player has performed this action during its visit.
  };

  /// Throws std::invalid_argument, which names the fault.
  explicit Pattern(const nlohmann::json& json = {});

  /// Returns nothing if a path leads to nothing in the player's view or the room's state.
  std::optional<nlohmann::json> fill(const Context& context) const { return fill_(context); }

  /// The parts of the mirror that `fill` reads.
  ScriptMirror::Parts needs() const { return needs_; }

 private:
  using Fill = std::function<std::optional<nlohmann::json>(const Context&)>;

  Fill compile(const nlohmann::json& json, int depth);
  Fill compile_variable(const std::string& name, const nlohmann::json& argument, int depth);

  ScriptMirror::Parts needs_{.state = false, .view = false};
  Fill fill_;
};

}  // namespace troupe::bots
