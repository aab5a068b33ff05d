#pragma once

#include <boost/container/static_vector.hpp>
#include <vector>

#include "lua/tape_diff.hpp"

namespace troupe::lua::tape {

/// Skips a change together with all the changes that are nested in it.
const Change* change_after(const Change* change);

/// Regroups the changes of one table by field. A game's entities often all change the same few
/// fields, such as x and y. A patch is then shorter if it names each field once, as a column, and
/// lists the entities, or rows, under it.
class Columns {
 public:
  struct Cell {
    const Change* row;
    const Change* field;
  };

  /// Examines the changes within `table`. rows() is 0 unless columns would make the patch shorter.
  explicit Columns(const Change* table);

  /// Whether the change of one entry can be written as a row.
  static bool is_row(const Change* change);

  std::uint32_t rows() const { return rows_; }
  std::size_t size() const { return sizes_.size(); }

  /// Replaces `cells` with the cells of all columns, one column after another.
  void gather(std::vector<Cell>& cells) const;
  std::uint32_t size_of(std::size_t column) const { return sizes_[column]; }

 private:
  static constexpr std::size_t max_columns = 16;

  std::size_t column_of(const Change& field) const;

  const Change* table_;
  std::uint32_t rows_ = 0;
  boost::container::static_vector<std::string_view, max_columns> fields_;
  boost::container::static_vector<std::uint32_t, max_columns> sizes_;
};

}  // namespace troupe::lua::tape
