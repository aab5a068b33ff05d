#include "script/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lua/library.hpp"
#include "script/arguments.hpp"
#include "script/calls.hpp"
#include "script/room_context.hpp"

namespace troupe::script {
namespace {

constexpr std::array handler_groups{"mail", "on", "timer"};
constexpr std::array plain_handlers{"disconnect", "join",   "leave", "open",        "opened",
                                    "reload",     "resume", "tick",  "transferred", "undelivered"};

/// Calls `use` with each string key of the table on top of the stack. The key's value is on top
/// during the call.
void for_each_field(lua_State* state, const std::function<void(const std::string&)>& use) {
  lua::Sandbox::push_contents(state, lua_gettop(state));
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) == LUA_TSTRING) use({lua_tostring(state, -2), lua_rawlen(state, -2)});
  }
  lua_pop(state, 1);
}

int reference_to_top(lua_State* state) {
  lua_pushvalue(state, -1);
  return luaL_ref(state, LUA_REGISTRYINDEX);
}

}  // namespace

Program::Program(const content::Bundle& content, const content::Blueprint& blueprint, Host* host)
    : host_(nullptr),
      sandbox_({.library = content.scripts.get(),
                .random = [this] { return host_->room().random.next(); },
                // A script is loaded again each time that its room wakes, so what it prints while
                // it loads is left out.
                .print =
                    [this](std::string_view line) {
                      if (host_ != nullptr) host_->room().log(std::string(line), false);
                    },
                .owner = this}) {
  add_content(state(), content);
  sandbox_.load(blueprint.script);
  sandbox_.seal();
  read_handlers(content.scripts->at(blueprint.script).file);
  lua_settop(state(), 0);
  host_ = host;
  if (host != nullptr) add_objects();
}

void Program::read_handlers(const std::string& file) {
  lua_State* const lua = state();
  if (!lua_istable(lua, -1)) {
    throw lua::Error(file +
                     ": a room's script must end by returning its table, as in `return game`");
  }
  std::vector<std::string> problems;
  for_each_field(lua, [&](const std::string& key) {
    const bool is_group = std::ranges::count(handler_groups, key) > 0;
    if (is_group && !lua_istable(lua, -1))
      problems.push_back(key + " must be a table of functions");
    if (lua_isfunction(lua, -1)) {
      handlers_[""][key] = reference_to_top(lua);
    } else if (std::ranges::count(plain_handlers, key) > 0) {
      problems.push_back(key + " must be a function");
    }
    if (!lua_istable(lua, -1) || key.empty()) return;
    for_each_field(lua, [&](const std::string& name) {
      if (lua_isfunction(lua, -1)) {
        handlers_[key][name] = reference_to_top(lua);
      } else if (is_group) {
        problems.push_back(fmt::format("{}.{} must be a function", key, name));
      }
    });
  });
  if (!problems.empty()) throw lua::Error(fmt::format("{}: {}", file, std::ranges::min(problems)));
}

bool Program::is_hook(Handler handler) {
  return handler.group.empty() ? std::ranges::count(plain_handlers, handler.name) == 0
                               : std::ranges::count(handler_groups, handler.group) == 0;
}

std::vector<std::string> Program::names_in(std::string_view group) const {
  std::vector<std::string> names;
  if (const auto found = handlers_.find(group); found != handlers_.end()) {
    for (const auto& [name, reference] : found->second) names.push_back(name);
  }
  return names;
}

int Program::find(Handler handler) const {
  const auto group = handlers_.find(handler.group);
  if (group == handlers_.end()) return LUA_NOREF;
  const auto found = group->second.find(handler.name);
  return found == group->second.end() ? LUA_NOREF : found->second;
}

bool Program::push_handler(Handler handler) {
  const int function = find(handler);
  if (function == LUA_NOREF) return false;
  push(function);
  push(room_);
  return true;
}

}  // namespace troupe::script
