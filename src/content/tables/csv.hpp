#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::content {

/// A row of a CSV file that has something in it.
struct Record {
  int line = 0;                    ///< Where it begins.
  std::vector<std::string> cells;  ///< Trimmed.
};

/// The bytes of `file` as UTF-8. Throws Invalid if they are not in that encoding.
std::string decode(const std::string& file, std::string_view bytes, const std::string& encoding);

/// Whether decode knows the encoding.
bool is_encoding(const std::string& name);

/// Calls `visit` for each record until it returns false. If a quoted cell does not end properly,
/// stops there and returns the line of its record; otherwise returns 0.
int read_records(std::string_view text, char separator,
                 const std::function<bool(const Record&)>& visit);

}  // namespace troupe::content
