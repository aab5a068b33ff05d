#include "lua/sandbox/meter.hpp"

#include <fmt/format.h>

#include <new>

#include "lua/compiler/bytecode.hpp"
#include "lua/compiler/hidden.hpp"
#include "lua/library.hpp"
#include "lua/sandbox.hpp"
#include "lua/sandbox/errors.hpp"

namespace troupe::lua {
namespace {

constexpr std::int64_t slice_work = 4096;

// Garbage may take the total above max_memory_bytes. Otherwise a state that is near the limit would
// be collected all the time.
constexpr std::size_t collect_at_bytes = max_memory_bytes + max_memory_bytes / 2;
constexpr std::size_t refuse_at_bytes = 2 * max_memory_bytes;

// If a script keeps removing one key from a full table and adding another, Lua rebuilds the table
// each time. Only the allocations show that work. They depend on the table's history, so this limit
// is set far above what a script can allocate with work that is counted.
constexpr std::size_t max_allocated_bytes = 16 * max_memory_bytes;

// The registry holds a Lua function whose upvalues are the shared variables.
const char shared_variables_key = 0;
constexpr int fuel_upvalue = 1;
constexpr int long_strings_upvalue = 2;

void make_shared_variables(lua_State* state) {
  static const std::string bytecode =
      dump_returned_function("meter", "local a, b return function() return a, b end");
  luaL_loadbufferx(state, bytecode.data(), bytecode.size(), "=", "b");
  lua_rawsetp(state, LUA_REGISTRYINDEX, &shared_variables_key);
}

/// Sets a shared variable to the value on top of the stack, and pops that.
void set_shared_variable(lua_State* state, int upvalue) {
  lua_rawgetp(state, LUA_REGISTRYINDEX, &shared_variables_key);
  lua_insert(state, -2);
  lua_setupvalue(state, -2, upvalue);
  lua_pop(state, 1);
}

void set_lua_fuel(lua_State* state, lua_Integer fuel) {
  lua_checkstack(state, 2);
  lua_pushinteger(state, fuel);
  set_shared_variable(state, fuel_upvalue);
}

std::string out_of_memory(lua_State* state) {
  return fmt::format("{}the script used more than {} MiB of memory", script_position(state),
                     max_memory_bytes >> 20);
}

}  // namespace

lua_State* Meter::new_state() {
  lua_State* state = lua_newstate(allocate, this);
  if (state == nullptr) throw std::bad_alloc();
  *static_cast<Meter**>(lua_getextraspace(state)) = this;
  lua_atpanic(state, [](lua_State* failed) -> int {
    const char* message = lua_tostring(failed, -1);
    of(failed).set_fault(failed, message != nullptr ? message : "an error outside any call");
    throw Fault(*of(failed).fault());
  });
  make_shared_variables(state);
  reset_work_budget(state);
  return state;
}

void* Meter::allocate(void* meter, void* block, std::size_t old_size, std::size_t size) {
  Meter& self = *static_cast<Meter*>(meter);
  if (block == nullptr) {
    // For a new object, Lua passes its type as the old size.
    if (old_size == LUA_TSTRING && size > hidden::long_string_bytes) self.has_long_strings_ = true;
    old_size = 0;
  }
  if (size == 0) {
    self.heap_.release(block, old_size);
    self.bytes_ -= old_size;
    return nullptr;
  }
  if (size > old_size) {
    const bool is_refused =
        self.bytes_ + (size - old_size) > refuse_at_bytes && self.calls_in_progress > 0;
    // After a refusal, Lua may collect garbage and repeat the request once. If that fails too, or
    // if Lua asks for something else instead, the script did not get its memory.
    if (self.refused_size_ != 0 && (is_refused || size != self.refused_size_))
      self.is_out_of_memory_ = true;
    self.refused_size_ = is_refused ? size : 0;
    if (is_refused) return nullptr;
    self.allocated_bytes_ += size - old_size;
  }
  void* moved = self.heap_.resize(block, old_size, size);
  if (moved != nullptr) self.bytes_ += size - old_size;
  return moved;
}

void Meter::reset_work_budget(lua_State* state) {
  if (fault_) return;
  work_left_ = max_work;
  allocated_bytes_ = 0;
  cpu_time_limit_.restart();
  fuel_ = slice_work;
  set_lua_fuel(state, slice_work);
  if (bytes_at_pause_) {
    const std::size_t grown = bytes_ - std::min(bytes_, *bytes_at_pause_);
    bytes_at_pause_.reset();
    lua_gc(state, LUA_GCRESTART);
    lua_gc(state, LUA_GCSTEP, static_cast<int>(grown / 1024) + 1);
  }
}

void Meter::pause_collector(lua_State* state) {
  if (bytes_at_pause_) return;
  bytes_at_pause_ = bytes_;
  lua_gc(state, LUA_GCSTOP);
}

bool Meter::end_slice(lua_State* state) {
  if (!fault_) {
    work_left_ -= slice_work - fuel_;
    fuel_ = slice_work;
    if (work_left_ < 0 || allocated_bytes_ > max_allocated_bytes || cpu_time_limit_.is_exceeded()) {
      set_fault(state, script_position(state) + "the script ran past its limit of work");
    } else if (bytes_ > collect_at_bytes) {
      lua_gc(state, LUA_GCCOLLECT);
      if (bytes_ > max_memory_bytes) set_fault(state, out_of_memory(state));
    }
  }
  if (fault_) fuel_ = -1;
  return !fault_;
}

void Meter::set_fault(lua_State* state, std::string message) {
  if (!fault_) fault_ = std::move(message);
  fuel_ = -1;
  set_lua_fuel(state, -1);
}

void Meter::check_for_refused_memory(lua_State* state) {
  if (is_out_of_memory_ || refused_size_ != 0) set_fault(state, out_of_memory(state));
}

void Meter::publish_long_strings(lua_State* state) {
  luaL_checkstack(state, 2, nullptr);
  lua_pushboolean(state, 1);
  set_shared_variable(state, long_strings_upvalue);
  has_published_long_strings_ = true;
}

bool Meter::share_variable(lua_State* state, int upvalue, std::string_view name) {
  if (name != hidden::fuel && name != hidden::has_long_strings) return false;
  lua_rawgetp(state, LUA_REGISTRYINDEX, &shared_variables_key);
  lua_upvaluejoin(state, -2, upvalue, -1,
                  name == hidden::fuel ? fuel_upvalue : long_strings_upvalue);
  lua_pop(state, 1);
  return true;
}

int Meter::refuel(lua_State* state) {
  charge(state, slice_work - lua_tointeger(state, 1));
  set_lua_fuel(state, slice_work);
  lua_Debug frame;
  if (lua_getstack(state, max_call_depth + LUA_MINSTACK, &frame) != 0) {
    return luaL_error(state, "stack overflow");
  }
  return 0;
}

std::int64_t Sandbox::work_left() const {
  return Meter::of(state()).work_left();
}

int raise_fault(lua_State* state) {
  lua_checkstack(state, 1);
  lua_pushliteral(state, "the script has failed");
  return lua_error(state);
}

void check_string_size(lua_State* state, std::size_t bytes) {
  if (bytes > max_string_bytes) {
    luaL_error(state, "a string may have at most %d bytes", static_cast<int>(max_string_bytes));
  }
}

void charge_long_string(lua_State* state, int index) {
  if (!Meter::of(state).has_long_strings() || lua_type(state, index) != LUA_TSTRING) return;
  const std::string_view text = string_at(state, index);
  if (text.size() <= hidden::long_string_bytes) return;
  // Lua orders strings by comparing the pieces between their zero bytes one by one, which is slow.
  const bool has_zero = text.find('\0') != std::string_view::npos;
  charge(state, has_zero ? 2 * std::ssize(text) : work_of_bytes(text.size()));
}

void charge_long_numerals(lua_State* state, int first, int last) {
  if (!Meter::of(state).has_long_strings()) return;
  for (int index = first; index <= std::min(last, lua_gettop(state)); ++index) {
    const std::size_t size = lua_type(state, index) == LUA_TSTRING ? lua_rawlen(state, index) : 0;
    if (size > hidden::long_string_bytes) charge(state, work_of_scan(size));
  }
}

int finish_string(lua_State* state) {
  const std::size_t bytes = lua_rawlen(state, -1);
  charge(state, 12 + work_of_bytes(bytes));
  check_string_size(state, bytes);
  Meter::of(state).note_new_strings(state);
  return 1;
}

}  // namespace troupe::lua
