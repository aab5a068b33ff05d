#pragma once

#include <vector>

#include "lua/tape_diff.hpp"

namespace troupe::lua::tape {

/// The change after this one and all that lie within it.
const Change* change_after(const Change* change);

/// When many entries of a table change the same few fields, as the entities of a game do, a patch
/// is shorter if it names each field once and then lists the entries.
class Columns {
 public:
  struct Cell {
    const Change* row;
    const Change* field;
  };

  /// Gathers the changes within `table`. It stays empty unless that makes the patch shorter.
  explicit Columns(const Change* table);

  /// Whether this change of one of the table's entries goes into columns, if there are any.
  static bool is_row(const Change* change);

  std::uint32_t rows() const { return rows_; }

  /// Each has the cells of one field.
  const std::vector<std::vector<Cell>>& all() const { return columns_; }

 private:
  std::uint32_t rows_ = 0;
  std::vector<std::vector<Cell>> columns_;
};

}  // namespace troupe::lua::tape
