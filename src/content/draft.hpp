#pragma once

#include <fmt/format.h>

#include <functional>
#include <set>
#include <string>

#include "content/problems.hpp"
#include "content/tables/table.hpp"
#include "troupe/content.hpp"

namespace troupe::content {

/// A bundle that is still being read, with the problems found so far. The bundle is valid only if
/// there are none.
struct Draft {
  Bundle bundle;
  Problems problems;
  Notes notes;

  /// Whether a cluster has already stored this content. Stored content passed the checks of the
  /// release that stored it, and must keep loading. So checks that were added later do not apply.
  bool is_stored = false;

  /// Reads the rows of a table from wherever they are, or does nothing if the table is absent.
  std::function<void(const Table&)> read;

  /// Tables that are broken, or absent from a partial folder. References to them cannot be checked.
  std::set<std::string, std::less<>> unknown_tables;
  std::set<std::string> unchecked_tables;  ///< The unknown tables that a row referred to.

  /// The buffs whose damage or healing happens with some tick lengths, but not with others.
  std::map<combat::BuffId, FileLocation> tick_dependent_buffs;

  /// Call it for a reference that matches no row of `table`. Returns true, and records that, if the
  /// table is unknown and so the reference is not a problem.
  bool skip_reference_to(std::string_view table) {
    if (!unknown_tables.contains(table)) return false;
    unchecked_tables.emplace(table);
    return true;
  }

  /// Reports a problem unless `id` is 0 or is in `rows`, which were read from `table`.
  template <class Rows>
  void check_reference(Row& row, std::string_view column, std::uint32_t id, const Rows& rows,
                       std::string_view table) {
    if (id == 0 || rows.contains(id) || skip_reference_to(table)) return;
    row.report(column, fmt::format("{} is not an id in {}.csv", id, table));
  }

  template <class Rows>
  void check_references(const Row& row, std::string_view column,
                        const std::vector<std::uint32_t>& ids, const Rows& rows,
                        std::string_view table) {
    for (const std::uint32_t id : ids) {
      Row item = row;  // A copy, so that each bad item of the list is reported.
      check_reference(item, column, id, rows, table);
    }
  }
};

}  // namespace troupe::content
