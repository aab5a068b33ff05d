#pragma once

#include <string>

#include "content/draft.hpp"
#include "content/source.hpp"
#include "lua/library.hpp"

namespace troupe::content {

/// Compiles the Lua files under `scripts/` into the draft's bundle. `encoding` is that of the
/// tables. A file that does not compile is reported, but stays in the library without code. That
/// way, the rooms that name it are not reported too.
void read_scripts(Draft& draft, Source& source, const std::string& encoding);

/// Returns the library's name for the script that a cell names. The cell may say `race.lua`,
/// `lib/race.lua` or `scripts/race.lua`. Throws ParseError if there is no such script.
std::string script_named_by(const CellText& cell, const lua::Library& scripts);

}  // namespace troupe::content
