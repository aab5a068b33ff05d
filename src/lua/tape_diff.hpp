#pragma once

#include <vector>

#include "lua/tape.hpp"

namespace troupe::lua::tape {

/// One entry that differs between two tapes.
struct Change {
  Key key;
  Item value;  ///< The new value. It does not exist if the entry was removed.

  /// If this is not 0, the value is a table that is changed in place, and the changes of this many
  /// of its entries come next.
  std::uint32_t inner = 0;
};

/// Finds the differences between two tables on tapes. It reuses its memory between calls.
class Differ {
 public:
  /// Returns nothing if the tables are equal. Otherwise the first change is that of the table
  /// itself, and the changes within each table are sorted by key.
  std::span<const Change> compare(Item before, Item after);

 private:
  /// The old and the new value of one key. One of them may not exist.
  struct Pair {
    Key key;
    Item before;
    Item after;
  };

  bool add_change(const Pair& pair);
  void pair_entries(Item before, Item after);
  void sort_and_join_pairs(std::size_t first);
  bool must_replace(const Pair& table, std::size_t first) const;

  /// A stack of the entries that may differ, for each table being compared.
  std::vector<Pair> pairs_;
  std::vector<Change> changes_;
};

}  // namespace troupe::lua::tape
