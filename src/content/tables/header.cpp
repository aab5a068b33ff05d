#include "content/tables/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "content/text.hpp"

namespace troupe::content {
namespace {

std::string key_of(std::string_view heading) {
  std::string key;
  for (const std::string_view word : split(heading, " _-.()[]")) key += lower_case(word);
  return key;
}

// Allows one typo for every three letters, and at most three typos.
bool is_close(std::string_view typed, std::string_view known) {
  return typos_between(typed, known) <= std::min<std::size_t>(typed.size() / 3, 3);
}

}  // namespace

Headings::Headings(const std::vector<Column>& columns) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    for (const Unit unit : {Unit::none, Unit::ms, Unit::s, Unit::ticks}) {
      if (column.is_duration == (unit == Unit::none)) continue;
      const std::string name = heading_of(column, unit);
      headings_.push_back({index, unit, name, key_of(name)});
    }
  }
}

const Heading* Headings::find(std::string_view text) const {
  if (text.size() > limits::name_bytes) return nullptr;
  const auto found = std::ranges::find(headings_, key_of(text), &Heading::key);
  return found == headings_.end() ? nullptr : &*found;
}

const Heading& Headings::nearest(std::string_view text) const {
  const std::string key = key_of(text.substr(0, limits::name_bytes));
  return *std::ranges::min_element(
      headings_, {}, [&](const Heading& heading) { return typos_between(key, heading.key); });
}

std::string Headings::advice_on(std::string_view text) const {
  if (const Heading* timed = find(fmt::format("{}_ticks", text))) {
    return fmt::format("{0} needs a unit: {1}_ms, {1}_s or {1}_ticks", in_quotes(text),
                       timed->name.substr(0, timed->name.rfind('_')));
  }
  return fmt::format("unknown column {}; {} To have it ignored, begin it with #", in_quotes(text),
                     suggestion_for(text));
}

std::string Headings::suggestion_for(std::string_view text) const {
  const std::string key = key_of(text.substr(0, limits::name_bytes));
  const Heading& best = nearest(text);
  if (best.unit == Unit::none && is_close(key, best.key)) {
    return fmt::format("did you mean {}?", best.name);
  }
  std::vector<std::string> columns;
  for (const Heading& heading : headings_) {
    if (heading.unit == Unit::none) columns.push_back(heading.name);
    if (heading.unit != Unit::ms) continue;
    // A wrong guess at the unit would be off by a factor of 1000, so all the units are offered.
    const std::string stem = heading.name.substr(0, heading.name.rfind('_'));
    if (is_close(key, key_of(stem)) || (best.column == heading.column && is_close(key, best.key))) {
      return fmt::format("did you mean {0}_ms, {0}_s or {0}_ticks?", stem);
    }
    columns.push_back(stem + "_*");
  }
  return fmt::format("the columns are {}.", fmt::join(columns, ", "));
}

std::string heading_of(const Column& column, Unit unit) {
  return unit == Unit::none ? column.name : fmt::format("{}_{}", column.name, name_of(unit));
}

// A broken formula leaves one of these errors in its cell. That must not turn the row into a
// comment.
bool is_comment(std::string_view cell) {
  constexpr std::array<std::string_view, 9> spreadsheet_errors{
      "#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"};
  return cell.starts_with('#') && std::ranges::count(spreadsheet_errors, cell) == 0;
}

bool is_type_name(std::string_view cell) {
  constexpr std::array<std::string_view, 25> types{
      "array", "bool", "boolean", "byte",    "char", "decimal", "double", "enum",   "f",
      "float", "i",    "int",     "integer", "list", "long",    "num",    "number", "real",
      "short", "str",  "string",  "text",    "u",    "uint",    "varchar"};
  const std::string lower = lower_case(cell);
  const std::string word = lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  return std::ranges::count(types, word) > 0;
}

}  // namespace troupe::content
