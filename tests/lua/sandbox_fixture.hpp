#pragma once

#include <gmock/gmock.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lua/sandbox.hpp"

namespace troupe::lua::test {

/// The values on the stack from `first` on, with spaces between.
inline std::string texts_from(lua_State* state, int first) {
  std::string text;
  for (int i = first; i <= lua_gettop(state); ++i) {
    std::size_t size = 0;
    luaL_checkstack(state, 3, nullptr);
    const char* bytes = luaL_tolstring(state, i, &size);
    text.append(i > first ? " " : "").append(bytes, size);
    lua_pop(state, 1);
  }
  return text;
}

/// A sealed sandbox whose file main.lua returns a function, which stands for a handler.
class Game {
 public:
  explicit Game(const std::string& main, const std::map<std::string, std::string>& others = {}) {
    library_["main"] = compile("main.lua", main);
    for (const auto& [name, source] : others) library_[name] = compile(name + ".lua", source);
    Sandbox::Options options;
    options.library = &library_;
    options.random = [this] { return seed = seed * 6364136223846793005U + 1442695040888963407U; };
    options.print = [this](std::string_view line) { printed.emplace_back(line); };
    sandbox_.emplace(options);
    sandbox_->load("main");
    sandbox_->seal();
  }

  Sandbox& sandbox() { return *sandbox_; }
  lua_State* state() { return sandbox_->state(); }

  /// Calls the handler with the values on the stack, and gives its results with spaces between.
  std::string call() {
    lua_pushvalue(state(), 1);
    lua_insert(state(), 2);
    sandbox_->reset_work_budget();
    sandbox_->call(lua_gettop(state()) - 2, LUA_MULTRET);
    std::string text = texts_from(state(), 2);
    lua_settop(state(), 1);
    return text;
  }

  std::uint64_t seed = 1;
  std::vector<std::string> printed;

 private:
  Library library_;
  std::optional<Sandbox> sandbox_;
};

/// A file whose handler has this body, from line 1 on.
inline std::string handler(const std::string& body) {
  return "return function(...) " + body + "\nend";
}

inline std::string run(const std::string& body) {
  return Game(handler(body)).call();
}

/// The text of the Error or Fault that loading the file and calling its handler throws.
template <typename Thrown>
std::string thrown_by_file(const std::string& file) {
  try {
    return "nothing was thrown, and the result is " + Game(file).call();
  } catch (const Thrown& thrown) {
    return thrown.what();
  }
}

inline std::string error_of(const std::string& body) {
  return thrown_by_file<Error>(handler(body));
}
inline std::string fault_of(const std::string& body) {
  return thrown_by_file<Fault>(handler(body));
}

}  // namespace troupe::lua::test
