#pragma once

// Testing a kind of room for determinism and snapshot round trips.
#include "content/load.hpp"
#include "rehearsal/rehearsal.hpp"
