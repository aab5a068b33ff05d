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

/// A column that scripts/tables.lua declares. A reference has the type of the key that it refers
/// to.
struct DeclaredColumn {
  std::string name;
  ColumnType type = ColumnType::text;
  std::vector<std::string> words;  ///< The values that a keyword may have.
  std::string ref;  ///< The table that its values, or the names of its amounts, refer to.
  bool is_list = false;
  bool is_required = false;
  bool is_key = false;
  double min = 0;  ///< For a duration, `min` and `max` are in milliseconds.
  double max = 0;
  nlohmann::json fallback;  ///< The value of an empty cell.
};

struct DeclaredTable {
  bool is_built_in = false;
  std::string key;                      ///< The name of its key column, or empty.
  std::vector<DeclaredColumn> columns;  ///< The key comes first, and the rest are sorted by name.
};

using Declarations = std::map<std::string, DeclaredTable, std::less<>>;

/// Returns every built-in table, with the tables and columns that scripts/tables.lua adds if there
/// is such a file. Throws InvalidContent with all of that file's problems.
Declarations read_declarations(const lua::Library& scripts);

}  // namespace troupe::content
