#pragma once

#include "troupe/kind.hpp"

namespace troupe::cli {

/// The built-in room kinds: `world`, `battle`, `script` and `service`. Add your own kinds to the
/// result. A kind with the name of a built-in one replaces that.
room::Registry built_in_kinds();

/// Runs the `troupe` command line with these room kinds, and returns the exit code. Call it from
/// main().
int run(int argc, const char* const* argv, const room::Registry& kinds);

}  // namespace troupe::cli
