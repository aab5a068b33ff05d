#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace troupe::cli {

/// The given keys of a list of JSON objects, in aligned columns under a heading.
std::string text_table(const nlohmann::ordered_json& rows, const std::vector<std::string>& keys);

/// A JSON value for people: a string without its quotes, and a dash for null.
std::string plain_text(const nlohmann::ordered_json& value);

}  // namespace troupe::cli
