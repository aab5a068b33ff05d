#pragma once

#include <string>

#include "content/draft.hpp"
#include "content/source.hpp"
#include "lua/library.hpp"

namespace troupe::content {

/// Compiles the Lua files under `scripts/` into the draft's bundle. A file that does not compile is
/// a problem, and stays in the library without code, so that rooms which name it are not blamed
/// too. `encoding` is that of the folder's tables.
void read_scripts(Draft& draft, Source& source, const std::string& encoding);

/// The name in the library of the script that a cell names, as `race.lua`, `lib/race.lua` or
/// `scripts/race.lua`. Throws Mistake if there is no such script.
std::string script_named_by(const CellText& cell, const lua::Library& scripts);

}  // namespace troupe::content
