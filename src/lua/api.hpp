#pragma once

// Troupe links the C++ build of Lua. It raises errors as exceptions, so destructors run.
#include <lua5.4/lua.hpp>
