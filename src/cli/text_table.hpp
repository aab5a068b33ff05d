#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace troupe::cli {

/// Formats a list of JSON objects as a table, with one column for each of `keys`.
std::string text_table(const nlohmann::ordered_json& rows, const std::vector<std::string>& keys);

/// A JSON value as one line that is safe to print. A string loses its quotes, and null is a dash.
std::string cell_text(const nlohmann::ordered_json& value);

}  // namespace troupe::cli
