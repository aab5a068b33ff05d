#include <cstring>

#include "lua/sandbox/errors.hpp"
#include "lua/stdlib/keys.hpp"
#include "lua/stdlib/matcher.hpp"
#include "lua/stdlib/stdlib.hpp"
#include "lua/stdlib/text.hpp"

namespace troupe::lua {
namespace {

/// Removes a `^` from the start of the pattern, and returns whether there was one.
bool take_anchor(std::string_view& pattern) {
  if (!pattern.starts_with('^')) return false;
  pattern.remove_prefix(1);
  return true;
}

/// The offset at which a search starts, which the third argument gives.
std::size_t search_start(lua_State* state, std::string_view subject) {
  charge_long_numerals(state, 3, 3);
  charge(state, 8);
  return offset_of_position(luaL_optinteger(state, 3, 1), subject.size());
}

int push_no_match(lua_State* state) {
  lua_pushnil(state);
  return 1;
}

int push_match_range(lua_State* state, std::size_t start, std::size_t end) {
  lua_pushinteger(state, static_cast<lua_Integer>(start) + 1);
  lua_pushinteger(state, static_cast<lua_Integer>(end));
  return 2;
}

int find_plain_text(lua_State* state, std::string_view subject, std::string_view text,
                    std::size_t start) {
  // Unlike std::string_view::find, memmem takes linear time.
  const auto* found = static_cast<const char*>(
      memmem(subject.data() + start, subject.size() - start, text.data(), text.size()));
  const std::size_t at = found != nullptr ? found - subject.data() : subject.size();
  charge(state, work_of_scan(at - start + text.size()));
  return found != nullptr ? push_match_range(state, at, at + text.size()) : push_no_match(state);
}

template <bool gives_range>
int search_string(lua_State* state) {
  const std::string_view subject = text_argument(state, 1);
  std::string_view pattern = text_argument(state, 2);
  const std::size_t first = search_start(state, subject);
  if (first > subject.size()) return push_no_match(state);
  if constexpr (gives_range) {
    charge(state, std::ssize(pattern));
    if (lua_toboolean(state, 4) != 0 ||
        pattern.find_first_of("^$*+?.([%-") == std::string_view::npos) {
      return find_plain_text(state, subject, pattern, first);
    }
  }
  const std::size_t last = take_anchor(pattern) ? first : subject.size();
  Matcher matcher(state, subject, pattern);
  for (std::size_t start = first; start <= last; ++start) {
    const auto end = matcher.match_at(start);
    if (!end) continue;
    if (!gives_range) return matcher.push_captures();
    const int range = push_match_range(state, start, *end);
    return range + (matcher.capture_count() > 0 ? matcher.push_captures() : 0);
  }
  return push_no_match(state);
}

struct MatchCursor {
  std::size_t start = 0;
  std::optional<std::size_t> last_end;
  lua_Integer phase = 0;
};

/// The upvalues are the subject, the pattern and the cursor.
int step_through_matches(lua_State* state) {
  const std::string_view subject = string_at(state, lua_upvalueindex(1));
  auto& cursor = *static_cast<MatchCursor*>(lua_touserdata(state, lua_upvalueindex(3)));
  check_iterator_phase(state, cursor.phase);
  Matcher matcher(state, subject, string_at(state, lua_upvalueindex(2)));
  for (; cursor.start <= subject.size(); ++cursor.start) {
    const auto end = matcher.match_at(cursor.start);
    if (!end || end == cursor.last_end) continue;
    cursor.start = *end;
    cursor.last_end = end;
    return matcher.push_captures();
  }
  return 0;
}

int string_gmatch(lua_State* state) {
  const std::string_view subject = text_argument(state, 1);
  text_argument(state, 2);
  const std::size_t start = search_start(state, subject);
  charge(state, 30);
  lua_settop(state, 2);
  new (lua_newuserdatauv(state, sizeof(MatchCursor), 0))
      MatchCursor{start, std::nullopt, current_phase(state)};
  lua_pushcclosure(state, step_through_matches, 3);
  return 1;
}

/// Adds a replacement string, in which `%1` stands for a capture.
void add_expanded(lua_State* state, const Matcher& matcher, std::string_view match,
                  TextBuilder& out) {
  std::string_view rest = string_at(state, 3);
  for (std::size_t at = 0; (at = rest.find('%')) != std::string_view::npos;) {
    out.add(rest.substr(0, at));
    const char code = at + 1 < rest.size() ? rest[at + 1] : '\0';
    if (code == '%' || code == '0') {
      out.add(code == '%' ? "%" : match);
    } else if (code < '1' || code > '9') {
      luaL_error(state, "invalid use of '%%' in replacement string");
    } else if (code - '0' > std::max(matcher.capture_count(), 1)) {
      luaL_error(state, "invalid capture index %%%d in replacement string", code - '0');
    } else {
      matcher.push_capture(code - '1');
      out.add_value(-1);
      lua_pop(state, 1);
    }
    rest.remove_prefix(at + 2);
  }
  out.add(rest);
}

void add_replacement(lua_State* state, const Matcher& matcher, std::string_view match,
                     TextBuilder& out) {
  const int type = lua_type(state, 3);
  if (type == LUA_TSTRING) return add_expanded(state, matcher, match, out);
  charge(state, 10);
  if (type == LUA_TFUNCTION) {
    lua_pushvalue(state, 3);
    lua_call(state, matcher.push_captures(), 1);
  } else {
    matcher.push_capture(0);
    lua_gettable(state, 3);
  }
  if (lua_toboolean(state, -1) == 0) {
    out.add(match);
  } else if (!out.add_value(-1)) {
    luaL_error(state, "invalid replacement value (a %s)", luaL_typename(state, -1));
  }
  lua_pop(state, 1);
}

int string_gsub(lua_State* state) {
  const std::string_view subject = text_argument(state, 1);
  std::string_view pattern = text_argument(state, 2);
  if (!lua_isfunction(state, 3) && !lua_istable(state, 3)) {
    luaL_argexpected(state, lua_isstring(state, 3), 3, "string/function/table");
    text_argument(state, 3);
  }
  charge_long_numerals(state, 4);
  const lua_Integer max_count = luaL_optinteger(state, 4, LUA_MAXINTEGER);
  const bool is_anchored = take_anchor(pattern);
  Matcher matcher(state, subject, pattern);
  TextBuilder out(state);
  lua_Integer count = 0;
  std::size_t copied = 0;
  for (std::size_t at = 0; at <= subject.size() && count < max_count;) {
    const auto end = matcher.match_at(at);
    // An empty match cannot follow another match at once.
    if (end && (count == 0 || *end != copied)) {
      ++count;
      out.add(subject.substr(copied, at - copied));
      add_replacement(state, matcher, subject.substr(at, *end - at), out);
      at = copied = *end;
    } else {
      ++at;
    }
    if (is_anchored) break;
  }
  out.add(subject.substr(copied));
  out.push();
  lua_pushinteger(state, count);
  return 2;
}

}  // namespace

void add_pattern_functions(lua_State* state) {
  add_functions(state, {
                           {"find", search_string<true>},
                           {"gmatch", string_gmatch},
                           {"gsub", string_gsub},
                           {"match", search_string<false>},
                       });
}

}  // namespace troupe::lua
