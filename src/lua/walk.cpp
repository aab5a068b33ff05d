#include "lua/walk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lua/sandbox.hpp"
#include "value/utf8.hpp"

namespace troupe::lua {
namespace {

bool reads_as_field(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_allowed = [&](char c) {
    return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_allowed);
}

/// Writes one string key of a path. The key may come from a client, so the result is kept short and
/// on one line.
std::string step_to(std::string_view text) {
  constexpr std::size_t longest = 64;
  const std::string_view shown = text.substr(0, longest);
  if (text.size() <= longest && reads_as_field(text)) return fmt::format(".{}", text);
  const bool is_text = value::is_utf8(shown);
  std::string step = "[\"";
  for (const char letter : shown) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == 0x7f || (byte > 0x7f && !is_text)) {
      step += fmt::format("\\x{:02x}", byte);
      continue;
    }
    if (letter == '"' || letter == '\\') step += '\\';
    step += letter;
  }
  return step + (text.size() > longest ? "...\"]" : "\"]");
}

}  // namespace

std::string path_of(std::string root, std::span<const Key> keys) {
  for (const Key& key : keys) {
    const auto* number = std::get_if<std::int64_t>(&key);
    root +=
        number != nullptr ? fmt::format("[{}]", *number) : step_to(std::get<std::string_view>(key));
  }
  return root;
}

void throw_too_large(const std::string& path, std::size_t max_bytes) {
  throw BadValue(fmt::format("{} is too large: the limit is {} bytes", path, max_bytes));
}

void throw_too_deep(const std::string& path, int max_depth) {
  throw BadValue(fmt::format("{} is more than {} tables deep", path, max_depth));
}

void expect_plain(lua_State* state, int index, const LazyPath& path) {
  const int type = lua_type(state, index);
  if (type == LUA_TFUNCTION) throw BadValue(path() + " is a function");
  if (type == LUA_TTHREAD) throw BadValue(path() + " is a coroutine");
  if (type == LUA_TUSERDATA || type == LUA_TLIGHTUSERDATA) {
    throw BadValue(path() + " is a userdata, such as a player or a room: keep its name or id");
  }
  if (type != LUA_TTABLE || lua_getmetatable(state, index) == 0) return;
  lua_pop(state, 1);
  if (!Sandbox::is_frozen(state, index)) throw BadValue(path() + " has a metatable");
  throw BadValue(path() + " belongs to the script or the content: use table.copy to keep a copy");
}

std::vector<Key> sorted_keys(lua_State* state, int table, const LazyPath& path) {
  table = lua_absindex(state, table);
  std::vector<Key> keys;
  // The lowest bad type is reported, so the order of keys does not matter.
  int wrong_type = LUA_NUMTYPES;
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
    const int type = lua_type(state, -2);
    if (type == LUA_TSTRING) {
      keys.emplace_back(string_at(state, -2));
    } else if (lua_isinteger(state, -2) != 0) {
      keys.emplace_back(std::int64_t{lua_tointeger(state, -2)});
    } else {
      wrong_type = std::min(wrong_type, type);
    }
  }
  if (wrong_type != LUA_NUMTYPES) {
    const char* what = wrong_type == LUA_TNUMBER ? "float" : lua_typename(state, wrong_type);
    throw BadValue(fmt::format("{} has a {} as a key: keys are strings or integers", path(), what));
  }
  std::ranges::sort(keys);
  return keys;
}

void push_key(lua_State* state, const Key& key) {
  if (const auto* text = std::get_if<std::string_view>(&key)) {
    lua_pushlstring(state, text->data(), text->size());
  } else {
    lua_pushinteger(state, std::get<std::int64_t>(key));
  }
}

void push_scalar(lua_State* state, const value::Token& token) {
  using Type = value::Token::Type;
  switch (token.type) {
    case Type::boolean:
      lua_pushboolean(state, token.integer != 0 ? 1 : 0);
      break;
    case Type::integer:
      lua_pushinteger(state, token.integer);
      break;
    case Type::real:
      lua_pushnumber(state, token.real);
      break;
    case Type::string:
      lua_pushlstring(state, token.text.data(), token.text.size());
      break;
    default:
      lua_pushnil(state);
  }
}

bool pack_scalar(lua_State* state, int index, value::Packer& out) {
  const int type = lua_type(state, index);
  if (type == LUA_TNUMBER) {
    if (lua_isinteger(state, index) != 0) {
      out.integer(lua_tointeger(state, index));
    } else {
      out.real(lua_tonumber(state, index));
    }
  } else if (type == LUA_TSTRING) {
    out.string(string_at(state, index));
  } else if (type == LUA_TBOOLEAN) {
    out.boolean(lua_toboolean(state, index) != 0);
  } else {
    return false;
  }
  return true;
}

void reserve_stack(lua_State* state, int slots) {
  if (lua_checkstack(state, slots) == 0) throw BadValue("Lua's stack has no room for the tables");
}

}  // namespace troupe::lua
