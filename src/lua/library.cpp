#include "lua/library.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lua/compiler/bytecode.hpp"
#include "lua/compiler/hidden.hpp"
#include "lua/compiler/rewriter.hpp"
#include "value/utf8.hpp"

namespace troupe::lua {
namespace {

void check_encoding(const std::string& file, std::string_view source) {
  for (int line = 1; !source.empty(); ++line) {
    const std::size_t size = std::min(source.find('\n'), source.size() - 1) + 1;
    if (!value::is_utf8(source.substr(0, size))) {
      throw Error(fmt::format("{}:{}: this line is not UTF-8", file, line));
    }
    source.remove_prefix(size);
  }
}

void refuse_hidden_names(const std::string& file, const std::vector<SourceToken>& tokens) {
  for (const SourceToken& token : tokens) {
    if (token.kind != SourceToken::Kind::name || !token.text.starts_with(hidden::prefix)) continue;
    throw Error(fmt::format("{}:{}: names that begin with {} are reserved", file, token.line,
                            hidden::prefix));
  }
}

}  // namespace

Chunk compile(const std::string& file, std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  check_syntax(file, source);
  check_encoding(file, source);
  std::vector<SourceToken> tokens = split_tokens(source);
  refuse_hidden_names(file, tokens);
  // The hidden variables become upvalues of the file's function. The sandbox sets them when it
  // loads the file.
  const std::string wrapped =
      fmt::format("local {} return function(...) {}\nend", fmt::join(hidden::all, ","),
                  Rewriter(file, std::move(tokens)).rewrite_file());
  Chunk chunk;
  chunk.file = file;
  chunk.bytecode = dump_returned_function(file, wrapped);
  return chunk;
}

std::shared_ptr<const Library> with_chunk(Library library, const std::string& name, Chunk chunk) {
  library[name] = std::move(chunk);
  return std::make_shared<const Library>(std::move(library));
}

}  // namespace troupe::lua
