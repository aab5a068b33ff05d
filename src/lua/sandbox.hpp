#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "lua/api.hpp"
#include "lua/library.hpp"

namespace troupe::lua {

/// A Lua state in which the same calls give the same results in every process. It has no access to
/// files, clocks or native code, and its work and memory are limited. Only one thread may use it at
/// a time.
///
/// A sandbox is used in two phases. First its owner sets globals and loads scripts. Then it calls
/// seal(), which makes everything constant that the globals and the loaded files can reach. From
/// then on, only tables that the owner keeps can carry data from one call to the next.
///
/// After a Fault, every call throws that Fault again.
class Sandbox {
 public:
  struct Options {
    const Library* library = nullptr;  ///< Must outlive the sandbox.

    /// The source of `math.random`. Scripts may call that only after seal().
    std::function<std::uint64_t()> random;
    std::function<void(std::string_view line)> print;

    void* owner = nullptr;  ///< A pointer that the owner's C functions can get back with owner().
  };

  explicit Sandbox(Options options);
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  /// The sandbox in which a C function is running.
  static Sandbox& of(lua_State* state);

  lua_State* state() const;
  void* owner() const;

  /// Runs the file once, as `require` does, and pushes what it returned. Throws Error or Fault.
  void load(std::string_view name);

  /// Makes the globals read-only, along with every table that they or the loaded files reach. Then
  /// it resets the work budget. Throws Error or Fault.
  void seal();

  /// Makes the table at `index` read-only, along with all tables within it. This costs no work, so
  /// the owner may do it at different times on different nodes, as when it fills a cache.
  void freeze(int index);

  /// Whether the table at `index` is read-only. Such a table looks empty to raw access, so read it
  /// through push_contents().
  static bool is_frozen(lua_State* state, int index);

  /// Pushes a table in which raw access finds the entries of the table at `index`, frozen or not.
  static void push_contents(lua_State* state, int index);

  /// Calls a function as lua_call() does. The function is on the stack below its `arguments`. If it
  /// fails, this pops them all and throws Error, with a traceback, or Fault. A C function that a
  /// script has called may use it too.
  ///
  /// When a C function throws an exception other than Fault, the script sees a Lua error with the
  /// exception's what().
  void call(int arguments, int results);

  /// Gives the scripts a new budget of max_work, which is about 50 ms.
  void reset_work_budget();

  /// Starts to load the state's memory into the processor's cache. Call it when other code has run
  /// since the sandbox's last call, and the next calls will read much of that memory.
  void prefetch() const;

  /// What is left of the work budget. It falls in steps of a few thousand units, and the steps are
  /// the same on every node.
  std::int64_t work_left() const;

  /// Takes a C function's work from the budget, in units of about one Lua instruction. Throws Fault
  /// if the budget runs out.
  void charge(std::int64_t work);

  /// Throws Fault, naming the variable and its file, if a call since seal() has assigned to a
  /// file-level variable.
  void check_file_variables();

  std::size_t bytes_in_use() const;

 private:
  struct Internals;
  std::unique_ptr<Internals> internals_;
};

/// The length that `#t` gives a script. Unlike Lua's own, it depends only on the table's keys.
lua_Integer length_of(lua_State* state, int index);

/// Pushes a C++ function whose exceptions become Lua errors, as Sandbox::call() describes. It pops
/// `upvalues` values, which the function can read from lua_upvalueindex(1) on.
///
/// The owner must push all of its functions in this way, so that the sandbox notices the long
/// strings that they make.
void push_function(lua_State* state, lua_CFunction function, int upvalues = 0);

}  // namespace troupe::lua
