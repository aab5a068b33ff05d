#pragma once

#include <vector>

#include "lua/tape.hpp"

namespace troupe::lua::tape {

/// One entry that differs between two tapes.
struct Change {
  Key key;
  Item value;  ///< What it is now, if it is still there.

  /// If this is not 0, the table stays, and the changes of that many of its entries follow.
  std::uint32_t inner = 0;
};

/// Finds what differs between two tables. It keeps its memory from one use to the next.
class Differ {
 public:
  /// The change of the table itself comes first, and each table's changes are in the order of
  /// their keys. There are none if the tables are equal.
  std::span<const Change> compare(Item before, Item after);

 private:
  /// An entry in both tables, or in only one.
  struct Pair {
    Key key;
    Item before;
    Item after;
  };

  bool add_change(const Pair& pair);
  void pair_entries(Item before, Item after);
  void sort_and_join_pairs(std::size_t first);
  bool must_replace(const Pair& table, std::size_t first) const;

  std::vector<Pair> pairs_;  ///< Those that may differ, of the tables that are being compared.
  std::vector<Change> changes_;
};

}  // namespace troupe::lua::tape
