#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::content {

/// A row of a CSV file that is not empty.
struct Record {
  int line = 0;                    ///< The line on which the row begins.
  std::vector<std::string> cells;  ///< Trimmed.
};

/// Converts the bytes of `file` from `encoding` to UTF-8. Throws InvalidContent if they are not
/// valid in that encoding.
std::string decode(const std::string& file, std::string_view bytes, const std::string& encoding);

/// Whether decode() supports the encoding.
bool is_encoding(const std::string& name);

/// Calls `visit` for each record, until that returns false. If a quoted cell is not closed
/// properly, this stops and returns the line of its record. Otherwise it returns 0.
int read_records(std::string_view text, char separator,
                 const std::function<bool(const Record&)>& visit);

}  // namespace troupe::content
