#pragma once

// Extending the built-in battle, and reading its frames.
#include "battle/extension.hpp"
#include "battle/kind.hpp"
#include "battle/mirror.hpp"
#include "room/lists.hpp"
