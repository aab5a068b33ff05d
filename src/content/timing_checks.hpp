#pragma once

#include <string_view>

#include "content/draft.hpp"

/// Checks for durations that the rules cannot follow. They do not apply to stored content.
namespace troupe::content {

/// Reports an interval or a period that is shorter than the rules allow.
void check_interval(const Draft& draft, Row& row, std::string_view column, Duration interval);

/// Reports a buff with `dot` or `hot` that expires before its first period, with any tick length.
/// If that happens only with some tick lengths, check_buffs_in_worlds() decides.
void check_buff_timing(Draft& draft, Row& row, const combat::Buff& buff);

/// Reports each buff that expires before its first period in all of the content's worlds. If it
/// does so in only some of them, adds a note.
void check_buffs_in_worlds(Draft& draft);

}  // namespace troupe::content
