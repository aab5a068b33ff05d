#pragma once

#include <nlohmann/json.hpp>

#include "content/game_tables/declarations.hpp"
#include "content/tables/column.hpp"

/// Reads the cells of columns that a game has declared. Values are JSON, in the form that
/// value::from_json() takes.
namespace troupe::content {

/// The value of an empty cell in a column that has no default.
nlohmann::json empty_cell(const DeclaredColumn& column);

/// Checks a declared default as if it were the text of a cell, and returns its value. Throws
/// ParseError.
nlohmann::json read_default(const DeclaredColumn& column, const nlohmann::json& given);

/// A column that reads its cells into `cell`. Both arguments must outlive it.
Column column_of(const DeclaredColumn& declared, nlohmann::json& cell);

/// The keys that a value refers to: the value itself, the items of a list, or the names of amounts.
std::vector<std::string> keys_in(const nlohmann::json& cell);

}  // namespace troupe::content
