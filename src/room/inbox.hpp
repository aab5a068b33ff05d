#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include "room/input.hpp"
#include "troupe/effects.hpp"

/// What becomes of the inbox items that a tick does not handle.
namespace troupe::room {

/// Sends mail back, and refuses a call with this reason. Other items need no answer.
inline void refuse_item(const InboxItem& item, const char* reason, Effects& effects) {
  if (const auto* mail = std::get_if<ReceivedMail>(&item)) effects.refused_mail.push_back(*mail);
  if (const auto* call = std::get_if<Call>(&item)) {
    effects.requests.emplace_back(Reply{call->id, {.refusal = reason}});
  }
}

/// Those of a tick's inputs that it has postponed. The next tick must get them again.
inline std::vector<Input> postponed_inputs(std::span<const Input> inputs, const Effects& effects) {
  std::vector<Input> items;
  for (const Input& input : std::views::reverse(inputs)) {
    if (items.size() == effects.postponed_items) break;
    if (std::holds_alternative<InboxItem>(input.what)) items.push_back(input);
  }
  std::ranges::reverse(items);
  return items;
}

}  // namespace troupe::room
