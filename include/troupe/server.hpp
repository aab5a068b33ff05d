#pragma once

#include "troupe/kind.hpp"

namespace troupe::cli {

/// The world and the battle. Adding a kind of the same name replaces one.
room::Registry built_in_kinds();

/// The whole `troupe` command line, for a program with these room kinds. Returns its exit code.
int run(int argc, const char* const* argv, const room::Registry& kinds);

}  // namespace troupe::cli
