#pragma once

#include <string>
#include <string_view>

#include "content/tables/table.hpp"

namespace troupe::content {

/// Reads a table from CSV text as a spreadsheet saves it. It finds the separator and the header row
/// by looking for the table's columns. For `shown`, see RowReader. Throws InvalidContent for a
/// problem that keeps it from reading further.
void read_sheet(const Table& table, const std::string& file, std::string_view text,
                Problems& problems, nlohmann::ordered_json* shown);

}  // namespace troupe::content
