#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace troupe::lua {

/// An ordinary error in a script. The sandbox can be used again afterwards. what() begins with
/// `file:line:` if the position is known.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string traceback = {})
      : std::runtime_error(message), traceback_(std::move(traceback)) {}

  const std::string& traceback() const { return traceback_; }

 private:
  std::string traceback_;
};

/// A failure after which the sandbox cannot be used. The script passed its limit of work or memory,
/// changed a file-level variable, or made state that cannot be saved. `pcall` cannot catch it.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One compiled file.
struct Chunk {
  std::string file;  ///< The name that messages show, such as "scripts/lib/cards.lua".
  std::string bytecode;
};

/// A game's compiled scripts, by the names that `require` takes, such as "race" or "lib.cards". It
/// is a struct and not an alias so that the public headers can declare it.
struct Library : std::map<std::string, Chunk, std::less<>> {};

/// Compiles Lua source text, which must be UTF-8, for use in a Sandbox. Throws Error.
Chunk compile(const std::string& file, std::string_view source);

/// Returns a copy of the library in which `name` is the given chunk.
std::shared_ptr<const Library> with_chunk(Library library, const std::string& name, Chunk chunk);

}  // namespace troupe::lua
