#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "lua/api.hpp"

namespace troupe::lua {

/// Matches Lua's patterns and charges each step. Lua's own matcher cannot be stopped, and a short
/// pattern can make it backtrack for years. A bad pattern raises a Lua error.
class Matcher {
 public:
  /// The caller must have removed any `^` that anchors the pattern.
  Matcher(lua_State* state, std::string_view subject, std::string_view pattern)
      : state_(state), subject_(subject), pattern_(pattern) {}

  /// Tries a match that starts exactly at `start`, and returns its end.
  std::optional<std::size_t> match_at(std::size_t start);

  int capture_count() const { return capture_count_; }

  /// Pushes a capture of the last match. If it has none, capture 0 is the whole match.
  void push_capture(int index) const;

  /// Pushes all of them, and returns how many.
  int push_captures() const;

 private:
  static constexpr std::size_t no_match = std::string_view::npos;

  struct Capture {
    enum class Kind : std::uint8_t { open, closed, position };

    std::size_t start;
    std::size_t end;
    Kind kind;
  };

  // `at` is an offset in the subject, and `item` one in the pattern. Each returns the end of the
  // match or no_match.
  std::size_t match(std::size_t at, std::size_t item);
  std::size_t match_items(std::size_t at, std::size_t item);
  std::size_t open_capture(std::size_t at, std::size_t item);
  std::size_t close_capture(std::size_t at, std::size_t item);
  std::size_t match_longest(std::size_t at, std::string_view set, std::size_t rest);
  std::size_t match_shortest(std::size_t at, std::string_view set, std::size_t rest);

  // These match one item, and move `item` past it.
  std::size_t match_balanced(std::size_t at, std::size_t& item) const;
  std::size_t match_frontier(std::size_t at, std::size_t& item) const;
  std::size_t match_earlier_capture(std::size_t at, std::size_t& item) const;

  /// The item that matches one byte: `x`, `.`, `%a` or `[...]`.
  std::string_view set_at(std::size_t item) const;
  bool has_byte_in(std::size_t at, std::string_view set) const;
  char pattern_at(std::size_t item) const { return item < pattern_.size() ? pattern_[item] : '\0'; }

  lua_State* state_;
  std::string_view subject_;
  std::string_view pattern_;
  Capture whole_{};
  std::array<Capture, 32> captures_;
  int capture_count_ = 0;
  int depth_ = 0;
};

}  // namespace troupe::lua
