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
  if (text.size() > most::name_bytes) return nullptr;
  const auto found = std::ranges::find(headings_, key_of(text), &Heading::key);
  return found == headings_.end() ? nullptr : &*found;
}

const Heading& Headings::nearest(std::string_view text) const {
  const std::string key = key_of(text.substr(0, most::name_bytes));
  return *std::ranges::min_element(
      headings_, {}, [&](const Heading& heading) { return typos_between(key, heading.key); });
}

std::string Headings::advice_on(std::string_view text) const {
  if (const Heading* timed = find(fmt::format("{}_ticks", text))) {
    return fmt::format("{0} needs a unit: {1}_ms, {1}_s or {1}_ticks", in_quotes(text),
                       timed->name.substr(0, timed->name.rfind('_')));
  }
  return fmt::format("unknown column {}; did you mean {}? To have it ignored, begin it with #",
                     in_quotes(text), nearest(text).name);
}

std::string heading_of(const Column& column, Unit unit) {
  return unit == Unit::none ? column.name : fmt::format("{}_{}", column.name, name_of(unit));
}

// A broken formula leaves one of these in its cell, and its row must not vanish for that.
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
