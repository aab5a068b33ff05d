#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "value/msgpack.hpp"

namespace troupe::lua {

/// The keys that a room's updates write as one small number. It only grows, up to a limit.
///
/// Names are spent on fields, and not on the keys of a collection, such as players' names. A key
/// earns one when patches write it in two records, as `x` in `players.ann` and `players.bob`. So do
/// the first few keys of the outermost table that patches write twice.
class ShortNames {
 public:
  static constexpr std::size_t limit = 128;

  const std::vector<std::string>& all() const { return names_; }

  /// The key's place among the names, counted from 1, or 0.
  int find(std::string_view key) const;

  /// Notes that a patch writes a key that has no name, in the table at `path`. Returns as find().
  int offer(std::string_view key, std::span<const value::Key> path);

 private:
  /// Hashes of a key, and of the path at which it was written.
  struct Candidate {
    std::uint32_t key = 0;
    std::uint32_t path = 0;
  };

  std::vector<std::string> names_;
  std::vector<Candidate> candidates_;  ///< The oldest is first.
  int outermost_names_ = 0;
};

}  // namespace troupe::lua
