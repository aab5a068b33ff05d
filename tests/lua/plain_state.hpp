#pragma once

#include <memory>
#include <nlohmann/json.hpp>

#include "lua/values.hpp"
#include "value/support.hpp"

namespace troupe::lua::test {

using value::test::from_hex;
using value::test::problem_of;

inline constexpr std::size_t ample_bytes = 1 << 16;

/// Makes a table `t` that reaches one table by 2^30 paths.
inline constexpr const char* much_shared = "t = {} for i = 1, 30 do t = {t, t} end";

/// Stock Lua, whose tables give their keys in any order.
class PlainState {
 public:
  PlainState() { luaL_openlibs(get()); }

  lua_State* get() const { return state_.get(); }

  /// Leaves on the stack only what the code returns.
  void run(const std::string& code) const {
    lua_settop(get(), 0);
    if (luaL_dostring(get(), code.c_str()) != LUA_OK) {
      throw std::runtime_error(lua_tostring(get(), -1));
    }
  }

  bool holds(const std::string& condition) const {
    run("return " + condition);
    return lua_toboolean(get(), -1) != 0;
  }

  Value value_of(const std::string& expression, Recipient recipient = Recipient::script,
                 std::size_t max_bytes = ample_bytes) const {
    run("return " + expression);
    return to_value(get(), -1, "message", max_bytes, recipient);
  }

  nlohmann::json client_json_of(const std::string& expression) const {
    return value::to_client_json(value_of(expression, Recipient::client).bytes);
  }

 private:
  std::unique_ptr<lua_State, decltype(&lua_close)> state_{luaL_newstate(), lua_close};
};

}  // namespace troupe::lua::test
