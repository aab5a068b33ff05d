#include "lua/sandbox/modules.hpp"
#include "lua/stdlib/keys.hpp"
#include "lua/stdlib/stdlib.hpp"
namespace troupe::lua {
void add_base_functions(lua_State* state) {
  luaopen_base(state);
  lua_register(state, "require", require_module);
  lua_register(state, "pairs", ordered_pairs);
  lua_register(state, "next", ordered_next);
}
}  // namespace troupe::lua
