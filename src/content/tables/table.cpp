#include "content/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "content/text.hpp"
#include "core/invariant.hpp"

namespace troupe::content {
namespace {

std::string scalar_text(const nlohmann::json& value) {
  if (value.is_structured()) return value.is_array() ? "[...]" : "{...}";
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string cell_text(const nlohmann::json& value) {
  if (!value.is_array()) return scalar_text(value);
  std::string text;
  for (const nlohmann::json& item : value) text += scalar_text(item) + ' ';
  return text;
}

}  // namespace

bool Row::has(std::string_view column) const {
  return std::ranges::count(filled_, column) > 0;
}

bool Row::has_problem(std::string_view column) const {
  return std::ranges::count(columns_with_problems_, column) > 0;
}

void Row::report(std::string_view column, std::string_view what) {
  if (has_problem(column)) return;
  columns_with_problems_.emplace_back(column);
  problems_->add(location_, column, what);
}

RowReader::RowReader(const Table& table, Problems& problems, nlohmann::ordered_json* shown)
    : table_(table), problems_(problems), shown_(shown), headings_(table.columns) {
  for (const Column& column : table.columns) {
    units_.push_back(column.is_duration ? Unit::ms : Unit::none);
  }
}

void RowReader::expect(const FileLocation& location, const std::vector<const Heading*>& header) {
  std::vector<bool> is_present(table_.columns.size());
  for (const Heading* heading : header) {
    if (heading == nullptr) continue;
    is_present[heading->column] = true;
    units_[heading->column] = heading->unit;
  }
  for (std::size_t index = 0; index < is_present.size(); ++index) {
    const Column& column = table_.columns[index];
    if (!column.is_required || is_present[index]) continue;
    problems_.add(location, column.name, "the header lacks this column");
    missing_columns_.push_back(column.name);
  }
}

void RowReader::read(const FileLocation& location, const Cells& cells) {
  check_row_count(location, ++rows_);
  Row row = parse(location, cells, problems_);
  if (table_.has_key) check_key(row);
  table_.accept(row);
  if (shown_ != nullptr) shown_->push_back(show());
}

void RowReader::read_named(const FileLocation& location,
                           const std::vector<std::pair<std::string, std::string>>& cells) {
  Cells known;
  for (const auto& [name, text] : cells) {
    if (is_comment(name)) continue;
    const Heading* heading = headings_.find(name);
    if (heading == nullptr) {
      problems_.add(location, "", headings_.advice_on(name));
    } else if (!trimmed(text).empty()) {
      known.emplace_back(heading, CellText{trimmed(text), ',', heading->unit});
    }
  }
  read(location, known);
}

bool RowReader::could_read(const Cells& cells) {
  Problems ignored;
  return parse({}, cells, ignored).is_valid();
}

Row RowReader::parse(const FileLocation& location, const Cells& cells, Problems& problems) {
  Row row(location, problems);
  row.columns_with_problems_ = missing_columns_;
  row.filled_.reserve(cells.size());
  for (const Column& column : table_.columns) column.reset();
  for (const auto& [heading, value] : cells) {
    const Column& column = table_.columns[heading->column];
    try {
      if (row.has(column.name)) value.reject("is a second value for " + column.name);
      row.filled_.push_back(column.name);
      units_[heading->column] = heading->unit;
      column.read(value);
    } catch (const ParseError& error) {
      row.report(heading->name, error.what());
    }
  }
  for (const Column& column : table_.columns) {
    if (column.is_required && !row.has(column.name)) row.report(column.name, "needs a value");
  }
  return row;
}

void RowReader::check_key(Row& row) {
  check_invariant(!table_.columns.empty(), "a table with a key has a column");
  const Column& column = table_.columns.front();
  if (row.has_problem(column.name)) return;
  const nlohmann::ordered_json key = column.show(Unit::none);
  const std::string text = key.is_string() ? key.get<std::string>() : key.dump();
  const auto [first, is_new] = key_lines_.emplace(text, row.location().line);
  if (is_new) return;
  const std::string where = first->second > 0 ? fmt::format(" of line {}", first->second) : "";
  row.report(column.name, fmt::format("{} is a duplicate{}", in_quotes(text), where));
}

nlohmann::ordered_json RowReader::show() const {
  nlohmann::ordered_json::object_t row;
  row.reserve(units_.size());
  for (std::size_t index = 0; index < units_.size(); ++index) {
    const Column& column = table_.columns[index];
    row.emplace_back(heading_of(column, units_[index]), column.show(units_[index]));
  }
  return row;
}

void check_row_count(const FileLocation& location, int rows) {
  if (rows > limits::rows)
    fail(location, "", fmt::format("a table has at most {} rows", limits::rows));
}

void read_json_table(const Table& table, const nlohmann::json& rows, const std::string& origin,
                     Problems& problems) {
  if (!rows.is_array() || !std::ranges::all_of(rows, &nlohmann::json::is_object)) {
    fail({origin}, table.name, "must be a list of objects keyed by column");
  }
  RowReader reader(table, problems);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::vector<std::pair<std::string, std::string>> cells;
    for (const auto& [name, value] : rows[index].items())
      cells.emplace_back(name, cell_text(value));
    reader.read_named({fmt::format("{}: {}[{}]", origin, table.name, index)}, cells);
  }
}

}  // namespace troupe::content
