#include "content/game_tables/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "content/problems.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

nlohmann::json read_milliseconds(const DeclaredColumn& column, const CellText& value) {
  if (value.unit == Unit::ticks) {
    value.reject(fmt::format("is in ticks, whose length differs by room; head it {0}_ms or {0}_s",
                             column.name));
  }
  const double ms = static_cast<double>(value.duration().microseconds) / 1000;
  if (ms < column.min || ms > column.max) {
    value.reject(fmt::format("is out of range: {} to {} ms", column.min, column.max));
  }
  return column::show_number(ms);
}

std::string read_text(const DeclaredColumn& column, const CellText& value) {
  if (column.is_key || !column.ref.empty()) return value.name();
  if (value.text.size() > limits::text_bytes) {
    value.reject(fmt::format("is over {} bytes", limits::text_bytes));
  }
  const auto is_control = [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0; };
  if (std::ranges::any_of(value.text, is_control)) value.reject("has a control character in it");
  return std::string(value.text);
}

std::string read_keyword(const DeclaredColumn& column, const CellText& value) {
  std::vector<std::string> words;
  std::ranges::transform(column.words, std::back_inserter(words), lower_case);
  return column.words[value.keyword(words)];
}

nlohmann::json read_item(const DeclaredColumn& column, const CellText& value) {
  switch (column.type) {
    case ColumnType::text:
      return read_text(column, value);
    case ColumnType::integer:
      return value.whole(std::llround(std::ceil(column.min)), std::llround(std::floor(column.max)));
    case ColumnType::number:
      return column::show_number(value.number(column.min, column.max));
    case ColumnType::flag:
      return value.flag();
    case ColumnType::duration:
      return read_milliseconds(column, value);
    case ColumnType::amounts:
      return column::amounts_by_name(value.amounts());
    case ColumnType::keyword:
      return read_keyword(column, value);
  }
  return {};
}

nlohmann::json read_cell(const DeclaredColumn& column, const CellText& value) {
  if (!column.is_list) return read_item(column, value);
  const bool has_fractions =
      column.type == ColumnType::number || column.type == ColumnType::duration;
  if (has_fractions && value.separator != ',' && value.text.find(',') != std::string_view::npos) {
    value.reject("has a comma, which could be a decimal mark; write a list like 1.5 2 3");
  }
  nlohmann::json items = nlohmann::json::array();
  for (CellText item : value.items()) {
    item.unit = value.unit;
    items.push_back(read_item(column, item));
  }
  return items;
}

std::string scalar_as_text(const nlohmann::json& value) {
  if (value.is_structured()) throw ParseError("the default has a table where a value should be");
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// Shows a value in the same form as the built-in columns do.
nlohmann::ordered_json show_cell(const nlohmann::json& cell, Unit unit) {
  if (cell.is_number() && unit == Unit::s) return column::show_number(cell.get<double>() / 1000);
  if (!cell.is_structured()) return cell;
  auto shown = nlohmann::ordered_json::array();
  if (cell.is_array()) {
    for (const nlohmann::json& item : cell) shown.push_back(show_cell(item, unit));
    return shown;
  }
  for (const auto& [name, amount] : cell.items()) shown.push_back(name + ':' + amount.dump());
  return shown;
}

}  // namespace

nlohmann::json empty_cell(const DeclaredColumn& column) {
  if (column.is_list) return nlohmann::json::array();
  if (column.type == ColumnType::amounts) return nlohmann::json::object();
  if (column.type == ColumnType::flag) return false;
  const bool is_word = column.type == ColumnType::text || column.type == ColumnType::keyword;
  return is_word || !column.ref.empty() ? nlohmann::json() : nlohmann::json(0);
}

nlohmann::json read_default(const DeclaredColumn& column, const nlohmann::json& given) {
  const bool takes_table =
      column.is_list ? given.is_array()
                     : column.type == ColumnType::amounts && (given.is_object() || given.empty());
  if (takes_table && given.empty()) return empty_cell(column);
  std::string text = takes_table ? "" : scalar_as_text(given);
  if (takes_table) {
    for (const auto& [name, item] : given.items()) {
      text += (given.is_object() ? name + ':' : "") + scalar_as_text(item) + ' ';
    }
  }
  try {
    return read_cell(column, {takes_table ? trimmed(text) : text, ',', Unit::ms});
  } catch (const ParseError& error) {
    throw ParseError(fmt::format("the default {}", error.what()));
  }
}

Column column_of(const DeclaredColumn& declared, nlohmann::json& cell) {
  Column column;
  column.name = declared.name;
  column.read = [&](const CellText& value) { cell = read_cell(declared, value); };
  column.reset = [&] { cell = declared.fallback; };
  column.show = [&](Unit unit) { return show_cell(cell, unit); };
  column.is_required = declared.is_required;
  column.is_duration = declared.type == ColumnType::duration;
  column.add_fields = [&](nlohmann::json& row) {
    if (!cell.is_null()) row[declared.name] = cell;
  };
  return column;
}

std::vector<std::string> keys_in(const nlohmann::json& cell) {
  std::vector<std::string> keys;
  for (const auto& [name, item] : cell.items()) {
    keys.push_back(cell.is_object() ? name : scalar_as_text(item));
  }
  return keys;
}

}  // namespace troupe::content
