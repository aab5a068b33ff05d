#pragma once

#include "lua/sandbox.hpp"
#include "lua/sandbox/meter.hpp"

namespace troupe::lua {

/// The part of a sandbox that the standard library's functions need.
struct Environment : Meter {
  static Environment& of(lua_State* state) { return static_cast<Environment&>(Meter::of(state)); }

  Sandbox* sandbox = nullptr;
  Sandbox::Options options;
  bool is_sealed = false;
};

}  // namespace troupe::lua
