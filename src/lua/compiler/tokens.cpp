#include "lua/compiler/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace troupe::lua {
namespace {

constexpr auto lua_keywords = std::to_array<std::string_view>(
    {"and",      "break",  "do",   "else", "elseif", "end",  "false", "for",
     "function", "goto",   "if",   "in",   "local",  "nil",  "not",   "or",
     "repeat",   "return", "then", "true", "until",  "while"});

constexpr auto long_symbols =
    std::to_array<std::string_view>({"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"});

bool is_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at])) != 0;
}

bool is_name_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The size of the [==[long string]==] with which the text begins, or 0.
std::size_t long_bracket_size(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t second = text.find_first_not_of('=', 1);
  if (second == std::string_view::npos || text[second] != '[') return 0;
  const std::string closing = "]" + std::string(second - 1, '=') + "]";
  return text.find(closing, second) + closing.size();
}

std::size_t space_size(std::string_view text) {
  std::size_t size = 0;
  while (true) {
    size = std::min(text.find_first_not_of(" \t\n\v\f\r", size), text.size());
    if (!text.substr(size).starts_with("--")) return size;
    const std::size_t bracket = long_bracket_size(text.substr(size + 2));
    size = bracket > 0 ? size + 2 + bracket : text.find_first_of("\r\n", size);
  }
}

int count_line_ends(std::string_view text) {
  return static_cast<int>(std::ranges::count(text, '\n'));
}

std::size_t quoted_size(std::string_view text) {
  std::size_t size = 1;
  while (text[size] != text[0]) size += text[size] == '\\' ? 2 : 1;
  return size + 1;
}

std::size_t numeral_size(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view exponent = is_hex ? "pP" : "eE";
  std::size_t size = 1;
  for (; size < text.size(); ++size) {
    const char c = text[size];
    const bool is_sign =
        (c == '+' || c == '-') && exponent.find(text[size - 1]) != std::string_view::npos;
    if (!is_sign && c != '.' && !is_name_letter(c)) break;
  }
  return size;
}

std::pair<SourceToken::Kind, std::size_t> first_token(std::string_view text) {
  using Kind = SourceToken::Kind;
  if (text.empty()) return {Kind::end, 0};
  if (is_digit_at(text, text[0] == '.' ? 1 : 0)) return {Kind::number, numeral_size(text)};
  if (is_name_letter(text[0])) {
    const std::size_t size = std::ranges::find_if_not(text, is_name_letter) - text.begin();
    const bool is_keyword = std::ranges::binary_search(lua_keywords, text.substr(0, size));
    return {is_keyword ? Kind::symbol : Kind::name, size};
  }
  if (text[0] == '"' || text[0] == '\'') return {Kind::string, quoted_size(text)};
  if (const std::size_t size = long_bracket_size(text)) return {Kind::string, size};
  for (const std::string_view symbol : long_symbols) {
    if (text.starts_with(symbol)) return {Kind::symbol, symbol.size()};
  }
  return {Kind::symbol, 1};
}

}  // namespace

std::vector<SourceToken> split_tokens(std::string_view source) {
  std::vector<SourceToken> tokens;
  int line = 1;
  do {
    SourceToken& token = tokens.emplace_back();
    token.space = source.substr(0, space_size(source));
    source.remove_prefix(token.space.size());
    const auto [kind, size] = first_token(source);
    token.kind = kind;
    token.text = source.substr(0, size);
    token.line = line + count_line_ends(token.space);
    line = token.line + count_line_ends(token.text);
    source.remove_prefix(size);
  } while (tokens.back().kind != SourceToken::Kind::end);
  return tokens;
}

std::string join_tokens(const std::vector<SourceToken>& tokens) {
  std::string source;
  for (const SourceToken& token : tokens) {
    source.append(token.space).append(token.before).append(token.text).append(token.after);
  }
  return source;
}

}  // namespace troupe::lua
