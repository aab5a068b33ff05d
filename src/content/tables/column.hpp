#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "content/limits.hpp"
#include "content/tables/cell_text.hpp"

namespace troupe::content {

/// Ties a column of a table to the variable that each of its cells is read into.
struct Column {
  std::string name;
  std::function<void(const CellText&)> read;
  std::function<void()> reset;  ///< To what the variable held at first: the column's default.
  std::function<nlohmann::ordered_json(Unit)> show;
  bool is_required = false;
  bool is_duration = false;  ///< Its heading ends in a unit.

  /// Writes the value as scripts get it into their row. If it is empty, they get what `show` gives.
  std::function<void(nlohmann::json& row)> add_fields;
};

namespace column {

template <class Field, class Read, class Show>
Column of(std::string name, Field& field, Read read, Show show) {
  return {std::move(name),
          [&field, read](const CellText& value) { field = std::invoke(read, value); },
          [&field, initial = field] { field = initial; },
          [&field, show](Unit) { return nlohmann::ordered_json(show(field)); }};
}

template <class Integer>
Column whole(std::string name, Integer& field, int least = 0, int most = limits::integer) {
  const auto read = [=](const CellText& value) { return value.whole(least, most); };
  return of(std::move(name), field, read, std::identity());
}

/// `words` name the enumerators, in order.
template <class Enum>
Column keyword(std::string name, Enum& field, const std::vector<std::string>& words) {
  return of(
      std::move(name), field,
      [words](const CellText& value) { return static_cast<Enum>(value.keyword(words)); },
      [words](Enum chosen) { return words[static_cast<std::size_t>(chosen)]; });
}

/// A whole number is shown without a fraction, as its cell would have it.
nlohmann::ordered_json show_number(double number);

/// As scripts get them, for value::from_json().
nlohmann::json amounts_by_name(const Amounts& amounts);

/// The key under which value::from_json() finds this name.
std::string json_key(const std::string& name);

Column required(Column column);

/// A row's own id, which it must have.
Column id(std::uint32_t& field);
/// The id of a row in another table, or 0 for none.
Column reference(std::string name, std::uint32_t& field);
Column references(std::string name, std::vector<std::uint32_t>& field);

Column optional_whole(std::string name, std::optional<int>& field, int least);
Column number(std::string name, double& field, double most);
Column speed(double& field);
Column duration(std::string name, Duration& field);
Column flag(std::string name, bool& field);
Column text(std::string name, std::string& field);
Column rewards(Amounts& field);

/// Cells and areas, or `anywhere`, which reads as the largest area there can be.
Column areas(std::string name, std::vector<grid::Area>& field);

}  // namespace column
}  // namespace troupe::content
