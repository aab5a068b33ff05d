#pragma once

// What a kind of room is written against, and the grid and combat rules that it may reuse.
#include "combat/buffs.hpp"
#include "combat/cast_check.hpp"
#include "core/reason.hpp"
#include "grid/interest.hpp"
#include "grid/line_of_sight.hpp"
#include "grid/occupancy.hpp"
#include "grid/path_finder.hpp"
#include "room/encoding.hpp"
#include "room/kind.hpp"
#include "room/lists.hpp"
#include "room/terrain.hpp"
