#include "lua/sandbox/errors.hpp"

#include <fmt/format.h>

#include "lua/compiler/hidden.hpp"
#include "lua/limits.hpp"
#include "lua/stdlib/text.hpp"

namespace troupe::lua {
namespace {

constexpr int max_traceback_levels = 20;

std::string frame_position(const lua_Debug& frame) {
  return fmt::format("{}:{}: ", frame.source + 1, frame.currentline);
}

}  // namespace

std::string shortened(std::string_view text) {
  if (text.size() <= max_print_bytes) return std::string(text);
  std::size_t size = max_print_bytes;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) --size;
  return std::string(text.substr(0, size)) + "...";
}

std::string script_position(lua_State* state) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    lua_getinfo(state, "Sl", &frame);
    if (frame.currentline > 0) return frame_position(frame);
  }
  return {};
}

bool has_position(std::string_view message) {
  const std::size_t colon = message.find(':');
  if (colon == std::string_view::npos) return false;
  const std::size_t end = message.find_first_not_of("0123456789", colon + 1);
  return end != std::string_view::npos && end > colon + 1 && message.substr(end, 2) == ": ";
}

std::string with_position(lua_State* state, std::string_view message) {
  return (has_position(message) ? "" : script_position(state)) + std::string(message);
}

std::string traceback_of(lua_State* state) {
  std::string text = "stack traceback:";
  lua_Debug frame;
  for (int level = 1; lua_getstack(state, level, &frame) != 0; ++level) {
    if (level > max_traceback_levels) return text + "\n\t...";
    lua_getinfo(state, "Sln", &frame);
    const bool is_named =
        frame.name != nullptr && !std::string_view(frame.name).starts_with(hidden::prefix);
    if (frame.currentline <= 0 && !is_named) continue;
    text += "\n\t" + (frame.currentline > 0 ? frame_position(frame) : "[C]: ");
    text += is_named ? fmt::format("in function '{}'", frame.name)
                     : fmt::format("in the function at line {}", frame.linedefined);
  }
  return text;
}

std::string describe_error(lua_State* state, int index) {
  index = lua_absindex(state, index);
  if (lua_isstring(state, index) != 0) return shortened(push_text(state, index));
  if (luaL_callmeta(state, index, "__tostring") == 0 && lua_istable(state, index)) {
    lua_getfield(state, index, "message");
  }
  if (lua_type(state, -1) == LUA_TSTRING) return shortened(string_at(state, -1));
  return fmt::format("an error whose value is a {}", luaL_typename(state, index));
}

}  // namespace troupe::lua
