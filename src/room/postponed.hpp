#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "room/input.hpp"
#include "troupe/effects.hpp"

namespace troupe::room {

/// The inbox items among a tick's inputs that it has postponed. They begin the next tick's inputs.
inline std::vector<Input> postponed_inputs(std::span<const Input> inputs, const Effects& effects) {
  std::vector<Input> items;
  for (auto at = inputs.rbegin(); items.size() < effects.postponed_items; ++at) {
    if (std::holds_alternative<InboxItem>(at->what)) items.push_back(*at);
  }
  std::ranges::reverse(items);
  return items;
}

}  // namespace troupe::room
