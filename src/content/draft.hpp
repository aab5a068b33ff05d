#pragma once

#include <fmt/format.h>

#include <functional>
#include <set>
#include <string>

#include "content/problems.hpp"
#include "content/tables/table.hpp"
#include "troupe/content.hpp"

namespace troupe::content {

/// A bundle while its tables are being read. It may be used only if there are no problems.
struct Draft {
  Bundle bundle;
  Problems problems;
  Notes notes;

  /// Whether a cluster has stored this content already. It passed the checks of the release that
  /// stored it and must keep loading, so checks that were added since do not apply.
  bool is_stored = false;

  /// Reads the table's rows, if the content has that table.
  std::function<void(const Table&)> read;

  /// Tables whose rows are not known, so that references to them go unchecked.
  std::set<std::string, std::less<>> unknown_tables;
  std::set<std::string> unchecked_tables;  ///< Those of them that something referred to.

  /// The rows of buffs that pay in rooms of some tick lengths, and not in others.
  std::map<combat::BuffId, FileLocation> tick_dependent_buffs;

  /// Whether a reference that found no row in `table` is to be let pass.
  bool excuses(std::string_view table) {
    if (!unknown_tables.contains(table)) return false;
    unchecked_tables.emplace(table);
    return true;
  }

  /// Complains unless `id` is 0 or one of `rows`, which came from `table`.
  template <class Rows>
  void check_reference(Row& row, std::string_view column, std::uint32_t id, const Rows& rows,
                       std::string_view table) {
    if (id == 0 || rows.contains(id) || excuses(table)) return;
    row.complain(column, fmt::format("{} is not an id in {}.csv", id, table));
  }

  template <class Rows>
  void check_references(const Row& row, std::string_view column,
                        const std::vector<std::uint32_t>& ids, const Rows& rows,
                        std::string_view table) {
    for (const std::uint32_t id : ids) {
      Row item = row;  // Each item of a list gets its own complaint.
      check_reference(item, column, id, rows, table);
    }
  }
};

}  // namespace troupe::content
