#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::lua {

/// A piece of source, and what the rewriter puts around it.
struct SourceToken {
  enum class Kind : std::uint8_t { name, number, string, symbol, end };  ///< Keywords are symbols.

  Kind kind = Kind::end;
  int line = 1;
  std::string_view space;  ///< The white space and comments before it.
  std::string_view text;
  std::string before;
  std::string after;
};

/// Takes source that Lua has compiled without an error. The last token is Kind::end.
std::vector<SourceToken> split_tokens(std::string_view source);

/// Every token stays on its line.
std::string join_tokens(const std::vector<SourceToken>& tokens);

}  // namespace troupe::lua
