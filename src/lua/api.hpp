#pragma once

// Lua's C++ build raises its errors as exceptions, so they run destructors.
#include <lua5.4/lua.hpp>
