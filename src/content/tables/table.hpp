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

/// The row whose cells have just been read into the columns' variables.
class Row {
 public:
  Row(FileLocation place, Problems& problems) : place_(std::move(place)), problems_(&problems) {}

  const FileLocation& place() const { return place_; }

  /// Whether the row has a value in this column, be it good or bad.
  bool has(std::string_view column) const;
  bool is_faulty(std::string_view column) const;
  bool is_sound() const { return faulty_.empty(); }

  /// Only a cell's first problem is reported, since later ones follow from it.
  void complain(std::string_view column, std::string_view what);

 private:
  friend class RowReader;

  FileLocation place_;
  Problems* problems_;
  std::vector<std::string_view> filled_;
  std::vector<std::string> faulty_;
};

struct Table {
  std::string name;  ///< Its file's name, without `.csv`.
  std::vector<Column> columns;
  std::function<void(Row&)> accept;  ///< Checks and keeps a row. Called even for a faulty one.
  bool has_key = true;               ///< No two rows are alike in the first column.
  bool is_declared = false;          ///< It is a game's own.
};

/// Reads rows into a table, wherever they come from.
class RowReader {
 public:
  using Cells = std::vector<std::pair<const Heading*, CellText>>;

  /// If `shown` is given, each row is appended to it as an object keyed by column.
  RowReader(const Table& table, Problems& problems, nlohmann::ordered_json* shown = nullptr);

  const Headings& headings() const { return headings_; }

  /// Reports the required columns that a header lacks, once instead of in every row.
  void expect(const FileLocation& place, const std::vector<const Heading*>& header);

  /// Throws Invalid at the first row past the limit.
  void read(const FileLocation& place, const Cells& cells);

  /// Reads a row given as pairs of heading and text.
  void read_named(const FileLocation& place,
                  const std::vector<std::pair<std::string, std::string>>& cells);

  /// Whether the cells would make a good row. Nothing is kept or reported.
  bool could_read(const Cells& cells);

 private:
  Row parse(const FileLocation& place, const Cells& cells, Problems& problems);
  void check_key(Row& row);
  nlohmann::ordered_json show() const;

  const Table& table_;
  Problems& problems_;
  nlohmann::ordered_json* shown_;
  Headings headings_;
  std::vector<Unit> units_;  ///< Of each column, as last seen.
  std::vector<std::string> lacking_;
  std::unordered_map<std::string, int> key_lines_;
  int rows_ = 0;
};

/// Throws Invalid if a table with this many rows is past the limit.
void check_row_count(const FileLocation& place, int rows);

/// Reads a list of objects keyed by column. Throws Invalid if it cannot go on.
void read_json_table(const Table& table, const nlohmann::json& rows, const std::string& origin,
                     Problems& problems);

}  // namespace troupe::content
