#pragma once

#include "troupe/effects.hpp"

namespace troupe::room {

/// Refuses a call with this reason, and sends mail back. The other items need no answer.
inline void refuse(const InboxItem& item, const char* reason, Effects& effects) {
  if (const auto* mail = std::get_if<ReceivedMail>(&item)) effects.refused_mail.push_back(*mail);
  if (const auto* call = std::get_if<Call>(&item)) {
    effects.requests.emplace_back(Reply{call->id, {.refusal = reason}});
  }
}

}  // namespace troupe::room
