#pragma once

// The whole command line, for a game's main().
#include "cli/run.hpp"
