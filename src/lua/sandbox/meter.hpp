#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lua/api.hpp"
#include "lua/limits.hpp"
#include "lua/sandbox/backstop.hpp"
#include "lua/sandbox/heap.hpp"

namespace troupe::lua {

/// Counts a sandbox's work and memory, and remembers its fault.
///
/// Lua code counts its own work in a hidden variable and reports it in slices, as C functions do
/// here. The limits are checked at the end of each slice.
class Meter {
 public:
  /// Makes a state that allocates through this meter. The meter must outlive it.
  lua_State* new_state();

  static Meter& of(lua_State* state) { return **static_cast<Meter**>(lua_getextraspace(state)); }

  void reset_work_budget(lua_State* state);

  /// Returns false if the sandbox has a fault.
  bool try_spend(lua_State* state, std::int64_t work) {
    fuel_ -= work;
    return fuel_ >= 0 || end_slice(state);
  }

  std::int64_t work_left() const { return work_left_; }

  /// Keeps the first fault, and makes all further work fail.
  void set_fault(lua_State* state, std::string message);
  const std::optional<std::string>& fault() const { return fault_; }

  /// Call it after each lua_pcall(). Lua treats refused memory as an ordinary error, but the moment
  /// of a refusal differs between nodes, so it must become a fault.
  void check_for_refused_memory(lua_State* state);

  /// Call this before Lua code can see a string that was just made.
  void note_new_strings(lua_State* state) {
    if (has_long_strings_ && !has_told_of_long_strings_) tell_of_long_strings(state);
  }

  bool has_long_strings() const { return has_long_strings_; }

  /// Stops the collector until the next refill().
  void pause_collector(lua_State* state);

  /// Gives the Lua function on the stack's top the hidden variable that all files share. Returns
  /// false if the upvalue's name is no such variable.
  static bool share_variable(lua_State* state, int upvalue, std::string_view name);

  /// The hidden function that Lua code calls when it has used up a slice.
  static int refuel(lua_State* state);

  std::size_t bytes_in_use() const { return bytes_; }
  void prefetch() const { heap_.prefetch(); }

  /// Allocations fail only within a call, where Lua can unwind.
  int calls_in_progress = 0;

 private:
  static void* allocate(void* meter, void* block, std::size_t old_size, std::size_t size);
  bool end_slice(lua_State* state);
  void tell_of_long_strings(lua_State* state);

  std::int64_t fuel_ = 0;
  std::int64_t work_left_ = max_work;
  std::size_t bytes_ = 0;
  std::size_t bytes_since_refill_ = 0;  ///< All that was allocated, freed or not.
  std::optional<std::size_t> bytes_at_pause_;
  std::size_t refused_size_ = 0;  ///< The size of the last request if it was refused, or else 0.
  bool is_out_of_memory_ = false;
  bool has_long_strings_ = false;
  bool has_told_of_long_strings_ = false;
  Backstop backstop_;
  Heap heap_;
  std::optional<std::string> fault_;
};

/// Unwinds Lua's stack for the meter's fault.
int raise_fault(lua_State* state);

/// Sandbox::charge() for the library, which raises Lua errors and not exceptions.
inline void spend(lua_State* state, std::int64_t work) {
  if (!Meter::of(state).try_spend(state, work)) raise_fault(state);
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

/// Charges for comparing the value or using it as a key, if it is a long string.
void weigh_value(lua_State* state, int index);

/// Charges for the long strings among these arguments, which Lua would try to read as numbers.
void weigh_numerals(lua_State* state, int first, int last = LUAI_MAXSTACK);

/// Raises an error if a string may not be this long.
void check_string_size(lua_State* state, std::size_t bytes);

/// Checks and charges the new string on the stack's top. Returns 1, for a C function to return.
int finish_string(lua_State* state);

}  // namespace troupe::lua
