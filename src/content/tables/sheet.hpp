#pragma once

#include <string>
#include <string_view>

#include "content/tables/table.hpp"

namespace troupe::content {

/// Reads a table as a spreadsheet saves it, finding its separator and header by the columns that
/// it should have. `shown` is as for RowReader. Throws Invalid if it cannot go on.
void read_sheet(const Table& table, const std::string& file, std::string_view text,
                Problems& problems, nlohmann::ordered_json* shown);

}  // namespace troupe::content
