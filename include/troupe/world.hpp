#pragma once

// Extending the built-in world, and reading its frames.
#include "troupe/wire.hpp"
#include "troupe/world_mirror.hpp"
#include "world/extension.hpp"
#include "world/kind.hpp"
