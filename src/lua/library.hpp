#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace troupe::lua {

/// A mistake in a script, which a room survives. what() begins with `file:line:` where that is
/// known.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string traceback = {})
      : std::runtime_error(message), traceback_(std::move(traceback)) {}

  const std::string& traceback() const { return traceback_; }

 private:
  std::string traceback_;
};

/// What a sandbox cannot go on from: it ran or allocated past its limit, a handler changed a
/// file-level variable, or its state cannot be saved. No `pcall` catches it.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One compiled file.
struct Chunk {
  std::string file;  ///< As messages name it, such as "scripts/lib/cards.lua".
  std::string bytecode;
};

/// A game's scripts, by the names that `require` takes, such as "race" or "lib.cards".
using Library = std::map<std::string, Chunk, std::less<>>;

/// Throws Error. It takes only source text, in UTF-8.
Chunk compile(const std::string& file, std::string_view source);

}  // namespace troupe::lua
