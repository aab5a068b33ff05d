#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "content/problems.hpp"
#include "content/tables/column.hpp"
#include "content/tables/header.hpp"

namespace troupe::content {

/// The row that is being read. Its values are in the variables of the columns. Checks use this to
/// report their problems.
class Row {
 public:
  Row(FileLocation location, Problems& problems)
      : location_(std::move(location)), problems_(&problems) {}

  const FileLocation& location() const { return location_; }

  /// Whether the row's cell in this column is not empty. Its value may still be invalid.
  bool has(std::string_view column) const;
  bool has_problem(std::string_view column) const;
  bool is_valid() const { return columns_with_problems_.empty(); }

  /// Reports a problem with a cell. Only the first is kept, since later ones usually follow from
  /// it.
  void report(std::string_view column, std::string_view what);

 private:
  friend class RowReader;

  FileLocation location_;
  Problems* problems_;
  std::vector<std::string_view> filled_;
  std::vector<std::string> columns_with_problems_;
};

/// Describes a table: its columns, and what to do with each row.
struct Table {
  std::string name;  ///< Its file's name, without `.csv`.
  std::vector<Column> columns;
  /// Checks and keeps a row. It is called even if the row has problems.
  std::function<void(Row&)> accept;
  bool has_key = true;       ///< Each row has a different value in the first column.
  bool is_declared = false;  ///< It is declared in scripts/tables.lua, and is not built in.
};

/// Reads rows into a table. They may come from a CSV file, a scenario, or the objects of a map.
class RowReader {
 public:
  using Cells = std::vector<std::pair<const Heading*, CellText>>;

  /// If `shown` is given, each row is appended to it as an object keyed by column.
  RowReader(const Table& table, Problems& problems, nlohmann::ordered_json* shown = nullptr);

  const Headings& headings() const { return headings_; }

  /// Takes the header's columns. A missing required column is then reported once, and not for every
  /// row.
  void expect(const FileLocation& location, const std::vector<const Heading*>& header);

  /// Reads one row. Throws InvalidContent if the table now has too many.
  void read(const FileLocation& location, const Cells& cells);

  /// Reads a row given as pairs of heading and text.
  void read_named(const FileLocation& location,
                  const std::vector<std::pair<std::string, std::string>>& cells);

  /// Whether the cells would make a valid row. Nothing is kept or reported.
  bool could_read(const Cells& cells);

 private:
  Row parse(const FileLocation& location, const Cells& cells, Problems& problems);
  void check_key(Row& row);
  nlohmann::ordered_json show() const;

  const Table& table_;
  Problems& problems_;
  nlohmann::ordered_json* shown_;
  Headings headings_;
  std::vector<Unit> units_;  ///< The unit in which each column was last given.
  std::vector<std::string> missing_columns_;
  std::unordered_map<std::string, int> key_lines_;
  int rows_ = 0;
};

/// Throws InvalidContent if a table may not have this many rows.
void check_row_count(const FileLocation& location, int rows);

/// Reads a table from a list of objects keyed by column. Throws InvalidContent for a problem that
/// keeps it from reading further.
void read_json_table(const Table& table, const nlohmann::json& rows, const std::string& origin,
                     Problems& problems);

}  // namespace troupe::content
