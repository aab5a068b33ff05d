#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "value/msgpack.hpp"

namespace troupe::lua {

/// The dictionary of string keys that a room's updates write as small numbers, to save bytes. Names
/// are only ever added, up to `limit`.
///
/// The dictionary should hold the names of fields, and not the keys of a collection, such as
/// players' names. So a key is added once patches have written it in two different records, such as
/// `x` in `players.ann` and `players.bob`. A few keys of the outermost table are added too, once
/// patches have written them twice.
class ShortNames {
 public:
  static constexpr std::size_t limit = 128;

  const std::vector<std::string>& all() const { return names_; }

  /// The key's number, counted from 1, or 0 if the key is not in the dictionary.
  int find(std::string_view key) const;

  /// Records that a patch writes a key that is not in the dictionary, in the table at `path`.
  /// Returns the key's number if this adds it, and otherwise 0.
  int offer(std::string_view key, std::span<const value::Key> path);

 private:
  /// A key that has been written once. Both fields are hashes.
  struct Candidate {
    std::uint32_t key = 0;
    std::uint32_t path = 0;
  };

  std::vector<std::string> names_;
  std::vector<Candidate> candidates_;  ///< The oldest is first.
  int outermost_names_ = 0;
};

}  // namespace troupe::lua
