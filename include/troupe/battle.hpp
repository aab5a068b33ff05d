#pragma once

// Extending the built-in battle, and reading its frames.
#include "battle/extension.hpp"
#include "battle/kind.hpp"
#include "troupe/battle_mirror.hpp"
#include "troupe/wire.hpp"
