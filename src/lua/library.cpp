#include "lua/library.hpp"

#include "lua/sandbox/bytecode.hpp"

namespace troupe::lua {

Chunk compile(const std::string& file, std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  check_syntax("@" + file, source);
  Chunk chunk;
  chunk.file = file;
  chunk.bytecode =
      dump_returned_function("@" + file, "return function(...) " + std::string(source) + "\nend");
  return chunk;
}

}  // namespace troupe::lua
