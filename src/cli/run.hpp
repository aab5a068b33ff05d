#pragma once

#include "room/kind.hpp"

namespace troupe::cli {

/// The whole `troupe` command line, for a program with these room kinds. Returns its exit code.
int run(int argc, const char* const* argv, const room::Registry& kinds);

}  // namespace troupe::cli
