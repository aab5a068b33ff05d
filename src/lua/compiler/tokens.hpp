#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::lua {

/// One token of Lua source, with the text that the rewriter inserts before and after it.
struct SourceToken {
  enum class Kind : std::uint8_t { name, number, string, symbol, end };  ///< Keywords are symbols.

  Kind kind = Kind::end;
  int line = 1;
  std::string_view space;  ///< The white space and comments before it.
  std::string_view text;
  std::string before;
  std::string after;
};

/// Splits source that Lua has compiled without an error. The last token is of Kind::end.
std::vector<SourceToken> split_tokens(std::string_view source);

/// Makes source text again. Every token stays on its line, so errors have the right line numbers.
std::string join_tokens(const std::vector<SourceToken>& tokens);

}  // namespace troupe::lua
