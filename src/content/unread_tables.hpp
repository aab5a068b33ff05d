#pragma once

#include <set>
#include <string>

#include "content/problems.hpp"
#include "content/source.hpp"

namespace troupe::content {

/// Adds a note for each file that looks like a table but was not read, such as a workbook or a
/// table in a subfolder. `tables` has the names of all tables, without `.csv`.
void note_unread_tables(const Source& source, const std::set<std::string>& tables, Notes& notes);

}  // namespace troupe::content
