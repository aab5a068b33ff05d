#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "lua/library.hpp"

namespace troupe::content {

inline constexpr const char* declarations_file = "scripts/tables.lua";

enum class ColumnType : std::uint8_t { text, integer, number, flag, duration, amounts, keyword };

/// A column that a game has added. A reference has the type of the key that it refers to.
struct DeclaredColumn {
  std::string name;
  ColumnType type = ColumnType::text;
  std::vector<std::string> words;  ///< Those that a keyword may be.
  std::string ref;                 ///< The table that has its values, or the names of its amounts.
  bool is_list = false;
  bool is_required = false;
  bool is_key = false;
  double min = 0;  ///< Both are in milliseconds for a duration.
  double max = 0;
  nlohmann::json fallback;  ///< What an empty cell reads as.
};

struct DeclaredTable {
  bool is_built_in = false;
  std::string key;                      ///< The name of its key column, or empty.
  std::vector<DeclaredColumn> columns;  ///< The key first, and then by name.
};

using Declarations = std::map<std::string, DeclaredTable, std::less<>>;

/// Every built-in table, and what the game's `scripts/tables.lua` adds, if it has one. Throws
/// Invalid with all that is wrong with that file.
Declarations read_declarations(const lua::Library& scripts);

}  // namespace troupe::content
