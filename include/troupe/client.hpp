#pragma once

// A client for rooms of any kind, to write bots with.
#include "bots/client.hpp"
#include "bots/terrain_map.hpp"
