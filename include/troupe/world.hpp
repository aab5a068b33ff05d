#pragma once

// Extending the built-in world, and reading its frames.
#include "room/lists.hpp"
#include "world/extension.hpp"
#include "world/kind.hpp"
#include "world/mirror.hpp"
