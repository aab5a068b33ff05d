#pragma once

#include "lua/sandbox.hpp"
#include "lua/sandbox/meter.hpp"

namespace troupe::lua {

/// What the library's functions know of their sandbox.
struct Environment : Meter {
  static Environment& of(lua_State* state) { return static_cast<Environment&>(Meter::of(state)); }

  Sandbox* sandbox = nullptr;
  Sandbox::Options options;
  bool is_sealed = false;
};

}  // namespace troupe::lua
