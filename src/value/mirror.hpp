#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "troupe/value.hpp"

namespace troupe::value {

/// A client's copy of a scripted room's `state` and of its player's `view`.
class Mirror {
 public:
  /// The fields of a wire::script::Update.
  struct Update {
    ByteSpan state;
    ByteSpan view;
    std::vector<std::string> names;
  };

  /// Both throw BadValue if the update is malformed or does not fit what came before.
  void apply_snapshot(Update snapshot);
  void apply_frame(Update frame);

  const nlohmann::json& state() const { return state_; }
  const nlohmann::json& view() const { return view_; }

 private:
  std::vector<std::string> names_;
  nlohmann::json state_ = nlohmann::json::array();
  nlohmann::json view_ = nlohmann::json::array();
};

}  // namespace troupe::value
