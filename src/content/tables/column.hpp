#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "content/limits.hpp"
#include "content/tables/cell_text.hpp"

namespace troupe::content {

/// Binds a column of a table to a variable. For each row, the reader resets the variable and then
/// reads the row's cell into it.
struct Column {
  std::string name;
  std::function<void(const CellText&)> read;
  /// Sets the column's default, which the variable held when it was bound.
  std::function<void()> reset;
  /// The variable's value as `troupe check --json` prints it.
  std::function<nlohmann::ordered_json(Unit)> show;
  bool is_required = false;
  bool is_duration = false;  ///< Its heading ends in a unit.

  /// Adds the value to a row as scripts see it. If this is not set, they see what `show` returns.
  std::function<void(nlohmann::json& row)> add_fields;
};

/// Functions that make a Column of each type. The variable must outlive the column.
namespace column {

/// Makes a column from `read(CellText)`, which parses a value, and `show(value)`.
template <class Field, class Read, class Show>
Column of(std::string name, Field& field, Read read, Show show) {
  return {std::move(name),
          [&field, read](const CellText& value) { field = std::invoke(read, value); },
          [&field, initial = field] { field = initial; },
          [&field, show](Unit) { return nlohmann::ordered_json(show(field)); }};
}

template <class Integer>
Column whole(std::string name, Integer& field, int min = 0, int max = limits::integer) {
  const auto read = [=](const CellText& value) { return value.whole(min, max); };
  return of(std::move(name), field, read, std::identity());
}

/// `words` has the name of each enumerator, in order.
template <class Enum>
Column keyword(std::string name, Enum& field, const std::vector<std::string>& words) {
  return of(
      std::move(name), field,
      [words](const CellText& value) { return static_cast<Enum>(value.keyword(words)); },
      [words](Enum chosen) { return words[static_cast<std::size_t>(chosen)]; });
}

/// Converts a number to JSON. A whole number has no fraction, as in a cell.
nlohmann::ordered_json show_number(double number);

/// Converts amounts to the object that scripts see, ready for value::from_json().
nlohmann::json amounts_by_name(const Amounts& amounts);

/// Escapes a name so that value::from_json() reads it as a plain string key.
std::string json_key(const std::string& name);

Column required(Column column);

/// The required column `id`.
Column id(std::uint32_t& field);
/// The id of a row in another table, or 0 for none.
Column reference(std::string name, std::uint32_t& field);
Column references(std::string name, std::vector<std::uint32_t>& field);

Column optional_whole(std::string name, std::optional<int>& field, int min);
Column number(std::string name, double& field, double max);
Column speed(double& field);
Column duration(std::string name, Duration& field);
Column flag(std::string name, bool& field);
Column text(std::string name, std::string& field);
Column rewards(Amounts& field);

/// A list of cells and areas. `anywhere` is read as the largest possible area.
Column areas(std::string name, std::vector<grid::Area>& field);

}  // namespace column
}  // namespace troupe::content
