#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "lua/api.hpp"
#include "lua/library.hpp"

namespace troupe::lua {

/// A Lua state in which the same calls give the same results in any process. It has no files, clock
/// or native code, and its work and memory are bounded. One thread at a time may use it.
///
/// Its life has two parts. First the owner sets globals and loads scripts. After seal(), all that
/// the globals and the loaded files can reach is constant, so only tables that the owner keeps can
/// carry anything from one call to the next. After a Fault, every call throws that Fault again.
class Sandbox {
 public:
  struct Options {
    const Library* library = nullptr;  ///< Must outlive the sandbox.

    /// For `math.random`, which is an error before seal().
    std::function<std::uint64_t()> random;
    std::function<void(std::string_view line)> print;

    void* owner = nullptr;  ///< For the owner's C functions.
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

  /// Makes the globals and every table that they or the loaded files reach read-only, and refills.
  /// Throws Error or Fault.
  void seal();

  /// Makes the table at `index` and all that it reaches read-only. It is not charged, so the owner
  /// may do it at any time, as when it fills a cache.
  void freeze(int index);

  /// Whether the table at `index` is read-only. Raw access to such a table may find it empty: use
  /// push_contents().
  static bool is_frozen(lua_State* state, int index);

  /// Pushes a table on which raw reads find what a script would find in the table at `index`.
  static void push_contents(lua_State* state, int index);

  /// Calls the function below `arguments` values on the stack, as lua_call() does. Throws Error,
  /// with a traceback and with the function and its arguments popped, or Fault. A C function may
  /// call it too. An exception from a C function, other than Fault, becomes a Lua error with its
  /// what().
  void call(int arguments, int results);

  /// Starts a new allowance of work, about 50 ms' worth.
  void reset_work_budget();

  /// Starts to load the state's memory into the cache. Call it when other work has run since the
  /// sandbox's last call, and the next calls will read much of it.
  void prefetch() const;

  /// Of the allowance. It falls in steps of a few thousand, which are the same on every node.
  std::int64_t work_left() const;

  /// Counts a C function's work, in units of about one Lua instruction. Throws Fault past the
  /// limit.
  void charge(std::int64_t work);

  /// Throws Fault, naming the variable and its file, if a call since seal() has assigned to a
  /// file-level variable.
  void check_file_variables();

  std::size_t bytes_in_use() const;

 private:
  struct Internals;
  std::unique_ptr<Internals> internals_;
};

/// `#t` as scripts get it: a border that depends only on which keys the table has.
lua_Integer length_of(lua_State* state, int index);

/// Pushes a C++ function so that its exceptions become Lua errors, as Sandbox::call() describes.
/// Push every function of the owner's in this way, so that the strings it makes are charged.
/// It can read `upvalues` values from the stack's top at lua_upvalueindex(1) and on.
void push_function(lua_State* state, lua_CFunction function, int upvalues = 0);

}  // namespace troupe::lua
