#include "lua/compiler/bytecode.hpp"

#include <memory>

#include "lua/api.hpp"
#include "lua/library.hpp"
#include "lua/sandbox/errors.hpp"

namespace troupe::lua {
namespace {

using ScratchState = std::unique_ptr<lua_State, decltype(&lua_close)>;

ScratchState load_source(const std::string& file, std::string_view source) {
  ScratchState state(luaL_newstate(), lua_close);
  if (!state) throw std::bad_alloc();
  const std::string name = "@" + file;
  if (luaL_loadbufferx(state.get(), source.data(), source.size(), name.c_str(), "t") != LUA_OK) {
    // A few messages have no line, such as that for a binary chunk.
    const std::string message = lua_tostring(state.get(), -1);
    throw Error(has_position(message) ? message : file + ":1: " + message);
  }
  return state;
}

int append_bytecode(lua_State*, const void* bytes, std::size_t size, void* out) {
  static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
  return 0;
}

}  // namespace

void check_syntax(const std::string& file, std::string_view source) {
  load_source(file, source);
}

std::string dump_returned_function(const std::string& file, std::string_view source) {
  const ScratchState state = load_source(file, source);
  if (lua_pcall(state.get(), 0, 1, 0) != LUA_OK) throw Error(lua_tostring(state.get(), -1));
  std::string bytecode;
  lua_dump(state.get(), append_bytecode, &bytecode, 0);
  return bytecode;
}

}  // namespace troupe::lua
