#pragma once

#include <nlohmann/json.hpp>

#include "content/game_tables/declarations.hpp"
#include "content/tables/column.hpp"

/// The cells of a game's own columns. Values are JSON in the form that value::from_json() takes.
namespace troupe::content {

/// What a cell reads as if it is empty and its column has no default.
nlohmann::json empty_cell(const DeclaredColumn& column);

/// Checks a declared default as if a cell held it, and gives what that cell would. Throws Mistake.
nlohmann::json read_default(const DeclaredColumn& column, const nlohmann::json& given);

/// A column that reads its cells into `cell`. Both arguments must outlive it.
Column column_of(const DeclaredColumn& declared, nlohmann::json& cell);

/// The keys that a cell's value names: itself, its items, or the names of its amounts.
std::vector<std::string> keys_in(const nlohmann::json& cell);

}  // namespace troupe::content
