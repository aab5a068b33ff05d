#pragma once

#include <string>

#include "store/model.hpp"
#include "troupe/content.hpp"
#include "troupe/kind.hpp"

namespace troupe::store {

/// A room's own reason for declining content, as one short line that is safe to store and to print.
std::string quote_refusal(const std::string& reason);

/// Tells an operator how the room still differs from its blueprint in `content` after a reload. It
/// is empty if the room has taken all of the change.
std::string why_unchanged(const Room& room, const content::Bundle& content,
                          const room::Registry& kinds);

}  // namespace troupe::store
