#include "lua/tape_columns.hpp"

#include <algorithm>

namespace troupe::lua::tape {
namespace {

constexpr std::uint32_t fewest_rows = 8;
constexpr std::size_t most_columns = 16;

}  // namespace

const Change* change_after(const Change* change) {
  for (std::size_t left = 1; left > 0; --left) left += (change++)->inner;
  return change;
}

bool Columns::is_row(const Change* change) {
  const std::size_t fields = change->inner;
  if (fields == 0) return false;
  // A column repeats the row's key, and saves the field's.
  const auto* text = std::get_if<std::string_view>(&change->key);
  const std::size_t key_bytes =
      text != nullptr ? value::Packer::size_of_string(text->size())
                      : value::Packer::size_of_integer(std::get<std::int64_t>(change->key));
  if ((fields - 1) * key_bytes > fields) return false;
  return std::all_of(change + 1, change + 1 + fields, [](const Change& field) {
    return field.value.exists() && !field.value.is_table() &&
           std::holds_alternative<std::string_view>(field.key);
  });
}

Columns::Columns(const Change* table) {
  if (table->inner < fewest_rows) return;
  const Change* row = table + 1;
  for (std::uint32_t i = 0; i < table->inner && columns_.size() <= most_columns;
       ++i, row = change_after(row)) {
    if (!is_row(row)) continue;
    ++rows_;
    for (const Change& field : std::span(row + 1, row->inner)) {
      const auto found = std::ranges::find_if(
          columns_, [&](const auto& column) { return column.front().field->key == field.key; });
      std::vector<Cell>& column = found != columns_.end() ? *found : columns_.emplace_back();
      column.reserve(table->inner);
      column.push_back({row, &field});
      if (columns_.size() > most_columns) break;
    }
  }
  if (rows_ >= std::max<std::size_t>(fewest_rows, 2 * columns_.size()) &&
      columns_.size() <= most_columns)
    return;
  rows_ = 0;
  columns_.clear();
}

}  // namespace troupe::lua::tape
