#pragma once

// Troupe links the C++ build of Lua. It raises errors as exceptions, so destructors run.
// Do not use lua.hpp: it asks for C linkage, which that build does not have on Debian 13.
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <lua5.4/lualib.h>
