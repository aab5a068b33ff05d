#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lua/api.hpp"
#include "lua/limits.hpp"
#include "lua/sandbox/cpu_time_limit.hpp"
#include "lua/sandbox/heap.hpp"

namespace troupe::lua {

/// Counts the work and memory that a sandbox uses, enforces their limits, and remembers its fault.
///
/// Work is counted in slices of a few thousand units, and the limits are checked when a slice ends.
/// C functions subtract their work from `fuel_`. Lua code subtracts from a hidden variable of its
/// own, and calls refuel() when that runs out.
class Meter {
 public:
  /// Makes a state that allocates through this meter. The meter must outlive it.
  lua_State* new_state();

  static Meter& of(lua_State* state) { return **static_cast<Meter**>(lua_getextraspace(state)); }

  void reset_work_budget(lua_State* state);

  /// Counts work. Returns false if the sandbox has a fault, which this work may have caused.
  bool try_charge(lua_State* state, std::int64_t work) {
    fuel_ -= work;
    return fuel_ >= 0 || end_slice(state);
  }

  std::int64_t work_left() const { return work_left_; }

  /// Makes all further work fail. Only the first fault's message is kept.
  void set_fault(lua_State* state, std::string message);
  const std::optional<std::string>& fault() const { return fault_; }

  /// Call it after each lua_pcall(). Lua treats refused memory as an ordinary error, but the moment
  /// of a refusal differs between nodes, so it must become a fault.
  void check_for_refused_memory(lua_State* state);

  /// Updates hidden::has_long_strings. Call it before Lua code can see a string that was just made.
  void note_new_strings(lua_State* state) {
    if (has_long_strings_ && !has_published_long_strings_) publish_long_strings(state);
  }

  bool has_long_strings() const { return has_long_strings_; }

  /// Stops the garbage collector until the next reset_work_budget().
  void pause_collector(lua_State* state);

  /// If `name` is one of the hidden variables that all files share, connects that upvalue of the
  /// Lua function on top of the stack to it. Otherwise returns false.
  static bool share_variable(lua_State* state, int upvalue, std::string_view name);

  /// The hidden function that Lua code calls when it has used up a slice.
  static int refuel(lua_State* state);

  std::size_t bytes_in_use() const { return bytes_; }
  void prefetch() const { heap_.prefetch(); }

  /// Allocations are refused only while this is above 0, because only then can Lua handle the
  /// error.
  int calls_in_progress = 0;

 private:
  static void* allocate(void* meter, void* block, std::size_t old_size, std::size_t size);
  bool end_slice(lua_State* state);
  void publish_long_strings(lua_State* state);

  std::int64_t fuel_ = 0;
  std::int64_t work_left_ = max_work;
  std::size_t bytes_ = 0;
  std::size_t allocated_bytes_ = 0;  ///< Allocated during this work budget, whether freed or not.
  std::optional<std::size_t> bytes_at_pause_;
  std::size_t refused_size_ = 0;  ///< The size of the last request if it was refused, or else 0.
  bool is_out_of_memory_ = false;
  bool has_long_strings_ = false;
  bool has_published_long_strings_ = false;
  CpuTimeLimit cpu_time_limit_;
  Heap heap_;
  std::optional<std::string> fault_;
};

/// Raises a Lua error, to unwind the stack after the meter has recorded a fault.
int raise_fault(lua_State* state);

/// Does what Sandbox::charge() does, but raises a Lua error. The standard library uses this.
inline void charge(lua_State* state, std::int64_t work) {
  if (!Meter::of(state).try_charge(state, work)) raise_fault(state);
}

/// The work of copying or comparing this many bytes.
constexpr std::int64_t work_of_bytes(std::size_t bytes) {
  return static_cast<std::int64_t>(bytes / 16);
}

/// The work of looking at this many bytes one by one.
constexpr std::int64_t work_of_scan(std::size_t bytes) {
  return static_cast<std::int64_t>(bytes / 2);
}

/// Raising an error throws an exception, which is slow.
inline constexpr std::int64_t work_of_error = 1500;

/// If the value is a long string, charges for comparing it or using it as a key.
void charge_long_string(lua_State* state, int index);

/// Charges for each long string among these arguments, since Lua will try to parse it as a number.
void charge_long_numerals(lua_State* state, int first, int last = LUAI_MAXSTACK);

/// Raises an error if `bytes` is more than max_string_bytes.
void check_string_size(lua_State* state, std::size_t bytes);

/// Charges for the new string on top of the stack, and checks its size. Returns 1, which a C
/// function can return as its number of results.
int finish_string(lua_State* state);

}  // namespace troupe::lua
