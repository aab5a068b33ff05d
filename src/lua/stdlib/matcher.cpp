#include "lua/stdlib/matcher.hpp"

#include <cctype>

#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/meter.hpp"

namespace troupe::lua {
namespace {

constexpr int max_match_depth = 200;

/// Whether `%letter` matches the byte.
bool is_in_class(unsigned char byte, unsigned char letter) {
  const auto answer = [letter](int is_member) { return (is_member != 0) == (letter >= 'a'); };
  switch (std::tolower(letter)) {
    case 'a':
      return answer(std::isalpha(byte));
    case 'c':
      return answer(std::iscntrl(byte));
    case 'd':
      return answer(std::isdigit(byte));
    case 'g':
      return answer(std::isgraph(byte));
    case 'l':
      return answer(std::islower(byte));
    case 'p':
      return answer(std::ispunct(byte));
    case 's':
      return answer(std::isspace(byte));
    case 'u':
      return answer(std::isupper(byte));
    case 'w':
      return answer(std::isalnum(byte));
    case 'x':
      return answer(std::isxdigit(byte));
    case 'z':
      return answer(byte == 0 ? 1 : 0);
    default:
      return byte == letter;
  }
}

bool is_in_brackets(unsigned char byte, std::string_view set) {
  const bool is_inverted = set[1] == '^';
  const std::size_t end = set.size() - 1;
  const auto at = [set](std::size_t i) { return static_cast<unsigned char>(set[i]); };
  for (std::size_t i = is_inverted ? 2 : 1; i < end; ++i) {
    if (set[i] == '%') {
      if (is_in_class(byte, at(++i))) return !is_inverted;
    } else if (set[i + 1] == '-' && i + 2 < end) {
      if (at(i) <= byte && byte <= at(i + 2)) return !is_inverted;
      i += 2;
    } else if (at(i) == byte) {
      return !is_inverted;
    }
  }
  return is_inverted;
}

}  // namespace

std::optional<std::size_t> Matcher::match_at(std::size_t start) {
  capture_count_ = 0;
  whole_ = {start, match(start, 0), Capture::Kind::closed};
  return whole_.end == no_match ? std::nullopt : std::optional(whole_.end);
}

std::size_t Matcher::match(std::size_t at, std::size_t item) {
  if (++depth_ > max_match_depth) luaL_error(state_, "pattern too complex");
  charge(state_, 1);
  const std::size_t end = match_items(at, item);
  --depth_;
  return end;
}

std::size_t Matcher::match_items(std::size_t at, std::size_t item) {
  while (item < pattern_.size() && at != no_match) {
    const char first = pattern_[item];
    const char escaped = first == '%' ? pattern_at(item + 1) : '\0';
    if (first == '(') return open_capture(at, item + 1);
    if (first == ')') return close_capture(at, item + 1);
    if (first == '$' && item + 1 == pattern_.size()) return at == subject_.size() ? at : no_match;
    if (escaped == 'b') {
      at = match_balanced(at, item);
    } else if (escaped == 'f') {
      at = match_frontier(at, item);
    } else if (escaped >= '0' && escaped <= '9') {
      at = match_earlier_capture(at, item);
    } else {
      const std::string_view set = set_at(item);
      item += set.size();
      const char repeat = pattern_at(item);
      if (!has_byte_in(at, set)) {
        if (repeat != '*' && repeat != '?' && repeat != '-') return no_match;
        ++item;
      } else if (repeat == '*' || repeat == '+') {
        return match_longest(repeat == '+' ? at + 1 : at, set, item + 1);
      } else if (repeat == '-') {
        return match_shortest(at, set, item + 1);
      } else if (repeat != '?') {
        ++at;
      } else if (const std::size_t end = match(at + 1, ++item); end != no_match) {
        return end;
      }
    }
  }
  return at;
}

std::size_t Matcher::open_capture(std::size_t at, std::size_t item) {
  if (capture_count_ == std::ssize(captures_)) luaL_error(state_, "too many captures");
  const bool is_position = pattern_at(item) == ')';
  captures_[capture_count_++] = {at, at,
                                 is_position ? Capture::Kind::position : Capture::Kind::open};
  const std::size_t end = match(at, is_position ? item + 1 : item);
  if (end == no_match) --capture_count_;
  return end;
}

std::size_t Matcher::close_capture(std::size_t at, std::size_t item) {
  for (int i = capture_count_ - 1; i >= 0; --i) {
    if (captures_[i].kind != Capture::Kind::open) continue;
    captures_[i].kind = Capture::Kind::closed;
    captures_[i].end = at;
    const std::size_t end = match(at, item);
    if (end == no_match) captures_[i].kind = Capture::Kind::open;
    return end;
  }
  return luaL_error(state_, "invalid pattern capture");
}

std::size_t Matcher::match_longest(std::size_t at, std::string_view set, std::size_t rest) {
  std::size_t last = at;
  while (has_byte_in(last, set)) ++last;
  for (;; --last) {
    const std::size_t end = match(last, rest);
    if (end != no_match || last == at) return end;
  }
}

std::size_t Matcher::match_shortest(std::size_t at, std::string_view set, std::size_t rest) {
  for (;; ++at) {
    const std::size_t end = match(at, rest);
    if (end != no_match || !has_byte_in(at, set)) return end;
  }
}

std::size_t Matcher::match_balanced(std::size_t at, std::size_t& item) const {
  item += 4;
  if (item > pattern_.size()) luaL_error(state_, "malformed pattern (missing arguments to '%%b')");
  const char opening = pattern_[item - 2];
  const char closing = pattern_[item - 1];
  if (at == subject_.size() || subject_[at] != opening) return no_match;
  std::size_t end = at + 1;
  int open = 1;
  for (; end < subject_.size() && open > 0; ++end) {
    if (subject_[end] == closing) {
      --open;
    } else if (subject_[end] == opening) {
      ++open;
    }
  }
  charge(state_, work_of_scan(end - at));
  return open == 0 ? end : no_match;
}

std::size_t Matcher::match_frontier(std::size_t at, std::size_t& item) const {
  item += 2;
  if (pattern_at(item) != '[') luaL_error(state_, "missing '[' after '%%f' in pattern");
  const std::string_view set = set_at(item);
  item += set.size();
  charge(state_, std::ssize(set));
  const char before = at > 0 ? subject_[at - 1] : '\0';
  const char here = at < subject_.size() ? subject_[at] : '\0';
  return !is_in_brackets(before, set) && is_in_brackets(here, set) ? at : no_match;
}

std::size_t Matcher::match_earlier_capture(std::size_t at, std::size_t& item) const {
  const int index = pattern_[item + 1] - '1';
  item += 2;
  if (index < 0 || index >= capture_count_ || captures_[index].kind == Capture::Kind::open) {
    return luaL_error(state_, "invalid capture index %%%d", index + 1);
  }
  const Capture& capture = captures_[index];
  if (capture.kind == Capture::Kind::position) return no_match;
  const std::string_view text = subject_.substr(capture.start, capture.end - capture.start);
  charge(state_, 2 + work_of_bytes(text.size()));
  return subject_.substr(at).starts_with(text) ? at + text.size() : no_match;
}

std::string_view Matcher::set_at(std::size_t item) const {
  std::size_t end = item + 1;
  if (pattern_[item] == '%') {
    if (++end > pattern_.size()) luaL_error(state_, "malformed pattern (ends with '%%')");
  } else if (pattern_[item] == '[') {
    if (pattern_at(end) == '^') ++end;
    // The first byte is a member even if it is a bracket.
    do {
      if (end >= pattern_.size()) {
        charge(state_, work_of_scan(end - item));
        luaL_error(state_, "malformed pattern (missing ']')");
      }
      end += pattern_[end] == '%' ? 2 : 1;
    } while (pattern_at(end) != ']');
    ++end;
  }
  return pattern_.substr(item, end - item);
}

bool Matcher::has_byte_in(std::size_t at, std::string_view set) const {
  charge(state_, 1 + work_of_scan(set.size()));
  if (at >= subject_.size()) return false;
  const char byte = subject_[at];
  if (set.size() == 1) return set[0] == '.' || set[0] == byte;
  return set[0] == '%' ? is_in_class(byte, set[1]) : is_in_brackets(byte, set);
}

void Matcher::push_capture(int index) const {
  const Capture& capture = capture_count_ == 0 ? whole_ : captures_[index];
  if (capture.kind == Capture::Kind::open) luaL_error(state_, "unfinished capture");
  if (capture.kind == Capture::Kind::position) {
    lua_pushinteger(state_, static_cast<lua_Integer>(capture.start) + 1);
  } else {
    push_string(state_, subject_.substr(capture.start, capture.end - capture.start));
    finish_string(state_);
  }
}

int Matcher::push_captures() const {
  const int count = std::max(capture_count_, 1);
  luaL_checkstack(state_, count, "too many captures");
  for (int i = 0; i < count; ++i) push_capture(i);
  return count;
}

}  // namespace troupe::lua
