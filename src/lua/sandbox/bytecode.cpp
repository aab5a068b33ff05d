#include "lua/sandbox/bytecode.hpp"

#include <memory>

#include "lua/api.hpp"
#include "lua/library.hpp"

namespace troupe::lua {
namespace {

using ScratchState = std::unique_ptr<lua_State, decltype(&lua_close)>;

ScratchState load_source(const std::string& chunk_name, std::string_view source) {
  ScratchState state(luaL_newstate(), lua_close);
  if (!state) throw std::bad_alloc();
  if (luaL_loadbufferx(state.get(), source.data(), source.size(), chunk_name.c_str(), "t") !=
      LUA_OK) {
    throw Error(lua_tostring(state.get(), -1));
  }
  return state;
}

int append_bytecode(lua_State*, const void* bytes, std::size_t size, void* out) {
  static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
  return 0;
}

}  // namespace

void check_syntax(const std::string& chunk_name, std::string_view source) {
  load_source(chunk_name, source);
}

std::string dump_returned_function(const std::string& chunk_name, std::string_view source) {
  const ScratchState state = load_source(chunk_name, source);
  if (lua_pcall(state.get(), 0, 1, 0) != LUA_OK) throw Error(lua_tostring(state.get(), -1));
  std::string bytecode;
  lua_dump(state.get(), append_bytecode, &bytecode, 0);
  return bytecode;
}

}  // namespace troupe::lua
