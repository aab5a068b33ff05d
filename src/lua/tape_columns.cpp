#include "lua/tape_columns.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace troupe::lua::tape {
namespace {

constexpr std::uint32_t min_rows = 8;

}  // namespace

const Change* change_after(const Change* change) {
  for (std::size_t left = 1; left > 0; --left) left += (change++)->inner;
  return change;
}

bool Columns::is_row(const Change* change) {
  const std::size_t fields = change->inner;
  if (fields == 0) return false;
  // Each column repeats the row's key, so a row with a long key and several fields gains nothing.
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

/// Returns size() if the field has no column yet.
std::size_t Columns::column_of(const Change& field) const {
  const auto name = std::get<std::string_view>(field.key);
  std::size_t column = 0;
  while (column < size() && !are_same_bytes(bytes_of(name), bytes_of(fields_[column]))) ++column;
  return column;
}

Columns::Columns(const Change* table) : table_(table) {
  if (table->inner < min_rows) return;
  std::uint32_t rows = 0;
  const Change* row = table + 1;
  for (std::uint32_t i = 0; i < table->inner; ++i, row = change_after(row)) {
    if (!is_row(row)) continue;
    ++rows;
    for (const Change& field : std::span(row + 1, row->inner)) {
      const std::size_t column = column_of(field);
      if (column == max_columns) return;
      if (column == size()) {
        fields_.push_back(std::get<std::string_view>(field.key));
        sizes_.push_back(0);
      }
      ++sizes_[column];
    }
  }
  if (rows >= std::max<std::size_t>(min_rows, 2 * size())) rows_ = rows;
}

void Columns::gather(std::vector<Cell>& cells) const {
  std::array<std::uint32_t, max_columns> next{};
  std::exclusive_scan(sizes_.begin(), sizes_.end(), next.begin(), 0U);
  cells.resize(next[size() - 1] + sizes_.back());
  const Change* row = table_ + 1;
  for (std::uint32_t i = 0; i < table_->inner; ++i, row = change_after(row)) {
    if (!is_row(row)) continue;
    for (const Change& field : std::span(row + 1, row->inner)) {
      cells[next[column_of(field)]++] = {row, &field};
    }
  }
}

}  // namespace troupe::lua::tape
