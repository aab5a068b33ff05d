#pragma once

#include <fmt/format.h>

#include <functional>
#include <set>
#include <string>

#include "content/bundle.hpp"
#include "content/problems.hpp"
#include "content/tables/table.hpp"

namespace troupe::content {

/// A bundle while its tables are being read. It may be used only if there are no problems.
struct Draft {
  Bundle bundle;
  Problems problems;

  /// Reads the table's rows, if the content has that table.
  std::function<void(const Table&)> read;

  /// Tables whose rows are not known, so that references to them go unchecked.
  std::set<std::string, std::less<>> unknown_tables;

  /// Complains unless `id` is 0 or one of `rows`, which came from `table`.
  template <class Rows>
  void check_reference(Row& row, std::string_view column, std::uint32_t id, const Rows& rows,
                       std::string_view table) const {
    if (id == 0 || rows.contains(id) || unknown_tables.contains(table)) return;
    row.complain(column, fmt::format("{} is not an id in {}.csv", id, table));
  }

  template <class Rows>
  void check_references(const Row& row, std::string_view column,
                        const std::vector<std::uint32_t>& ids, const Rows& rows,
                        std::string_view table) const {
    for (const std::uint32_t id : ids) {
      Row item = row;  // Each item of a list gets its own complaint.
      check_reference(item, column, id, rows, table);
    }
  }
};

}  // namespace troupe::content
