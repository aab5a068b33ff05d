#include "lua/sandbox.hpp"

#include <algorithm>
#include <utility>

#include "core/invariant.hpp"
#include "lua/raw_table.hpp"
#include "lua/sandbox/environment.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/modules.hpp"
#include "lua/sandbox/sealing.hpp"
#include "lua/sandbox_count.hpp"
#include "lua/stdlib/stdlib.hpp"

namespace troupe::lua {

struct Sandbox::Internals : Environment {
  /// The message handler of call().
  static int on_error(lua_State* state) {
    Internals& self = *Sandbox::of(state).internals_;
    if (!self.try_charge(state, 2 * work_of_error)) return 1;
    push_string(state, with_position(state, describe_error(state, 1)));
    self.traceback = traceback_of(state);
    return 1;
  }

  void throw_if_faulty() const {
    if (fault()) throw Fault(*fault());
  }

  std::unique_ptr<lua_State, decltype(&lua_close)> state{nullptr, lua_close};
  SealedVariables variables;
  std::string traceback;
};

namespace {

/// Runs the function that push_function() put in the last upvalue.
int run_catching_exceptions(lua_State* state) {
  int last = 1;
  while (!lua_isnone(state, lua_upvalueindex(last + 1))) ++last;
  Meter& meter = Meter::of(state);
  std::string message;
  charge_long_numerals(state, 1);
  // Lua's own errors are not std::exception, and pass through.
  try {
    const int results = lua_tocfunction(state, lua_upvalueindex(last))(state);
    meter.note_new_strings(state);
    return results;
  } catch (const Fault& fault) {
    meter.set_fault(state, with_position(state, fault.what()));
  } catch (const std::exception& error) {
    message = with_position(state, error.what());
  }
  lua_settop(state, 0);
  push_string(state, message);
  return lua_error(state);
}

}  // namespace

Sandbox::Sandbox(Options options) : internals_(std::make_unique<Internals>()) {
  raw::check_layout();
  internals_->sandbox = this;
  internals_->options = std::move(options);
  internals_->state.reset(internals_->new_state());
  // Nearly everything that is allocated before seal() stays in use, so collecting would waste time.
  internals_->pause_collector(state());
  open_standard_library(state());
  ++open_sandboxes;
}

Sandbox::~Sandbox() {
  --open_sandboxes;
}

Sandbox& Sandbox::of(lua_State* state) {
  return *Environment::of(state).sandbox;
}

lua_State* Sandbox::state() const {
  return internals_->state.get();
}

void* Sandbox::owner() const {
  return internals_->options.owner;
}

void Sandbox::load(std::string_view name) {
  luaL_checkstack(state(), 2, nullptr);
  lua_pushcfunction(state(), require_module);
  push_string(state(), name);
  call(1, 1);
}

void Sandbox::seal() {
  if (internals_->is_sealed) return;
  push_function(state(), [](lua_State* state) {
    push_modules(state);
    of(state).internals_->variables = seal_scripts(state, -1);
    return 0;
  });
  call(0, 0);
  internals_->is_sealed = true;
  // Most of a tick's garbage is new. The generational collector frees it early, which keeps the
  // heap small enough for the processor's cache.
  lua_gc(state(), LUA_GCGEN, 0, 0);
  reset_work_budget();
}

void Sandbox::freeze(int index) {
  freeze_deeply(state(), index);
}

void Sandbox::call(int arguments, int results) {
  Internals& self = *internals_;
  lua_State* const lua = state();
  const int handler = lua_gettop(lua) - arguments;
  check_invariant(handler > 0, "the function and its arguments are on the stack");
  if (!self.fault()) {
    luaL_checkstack(lua, 1, nullptr);
    self.note_new_strings(lua);
    lua_pushcfunction(lua, Internals::on_error);
    lua_insert(lua, handler);
    ++self.calls_in_progress;
    const int status = lua_pcall(lua, arguments, results, handler);
    --self.calls_in_progress;
    self.check_for_refused_memory(lua);
    if (status == LUA_OK && !self.fault()) return lua_remove(lua, handler);
  }
  const std::string message(lua_type(lua, -1) == LUA_TSTRING
                                ? string_at(lua, -1)
                                : "a C function threw an exception of an unknown type");
  lua_settop(lua, handler - 1);
  self.throw_if_faulty();
  throw Error(message, std::exchange(self.traceback, {}));
}

void Sandbox::reset_work_budget() {
  internals_->reset_work_budget(state());
}

void Sandbox::prefetch() const {
  internals_->prefetch();
}

void Sandbox::charge(std::int64_t work) {
  if (!internals_->try_charge(state(), std::clamp<std::int64_t>(work, 0, 2 * max_work))) {
    internals_->throw_if_faulty();
  }
}

void Sandbox::check_file_variables() {
  if (auto change = internals_->variables.find_change(state())) {
    internals_->set_fault(state(), std::move(*change));
  }
  internals_->throw_if_faulty();
}

std::size_t Sandbox::bytes_in_use() const {
  return internals_->bytes_in_use();
}

void push_function(lua_State* state, lua_CFunction function, int upvalues) {
  luaL_checkstack(state, 1, nullptr);
  lua_pushcfunction(state, function);
  lua_pushcclosure(state, run_catching_exceptions, upvalues + 1);
}

}  // namespace troupe::lua
