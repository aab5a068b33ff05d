#include "cli/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <nlohmann/json.hpp>

#include "cli/terminal_text.hpp"

namespace troupe::cli {

std::string cell_text(const nlohmann::ordered_json& value) {
  if (value.is_null()) return "-";
  return escape_as_one_line(value.is_string() ? value.get<std::string>() : value.dump());
}

std::string text_table(const nlohmann::ordered_json& rows, const std::vector<std::string>& keys) {
  std::vector<std::string> lines(rows.size() + 1);
  for (const std::string& key : keys) {
    std::vector<std::string> cells{key};
    for (const auto& row : rows) cells.push_back(cell_text(row.at(key)));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const bool is_numeric = std::any_of(rows.begin(), rows.end(),
                                        [&](const auto& row) { return row.at(key).is_number(); });
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i] += fmt::format(fmt::runtime(is_numeric ? "{:>{}}  " : "{:<{}}  "), cells[i], width);
    }
  }
  std::string table;
  for (const std::string& line : lines) table += boost::trim_right_copy(line) + '\n';
  return table;
}

}  // namespace troupe::cli
