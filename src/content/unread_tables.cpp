#include "content/unread_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "content/text.hpp"

namespace troupe::content {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 10> sheet_types{
    ".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods", ".numbers"};

// Files of these types are often not tables, so one counts only if it has a table's name.
constexpr std::array<std::string_view, 6> general_types{"",     ".txt",  ".json",
                                                        ".xml", ".yaml", ".yml"};

constexpr int deepest_subfolder = 2;

// Lists files by their names relative to the folder. It skips subfolders that cannot be read.
std::set<std::string> files_under(const fs::path& folder) {
  std::set<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    const bool hidden = is_hidden(entry->path());
    if (hidden || entry.depth() == deepest_subfolder) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && entry->is_regular_file(ignored)) {
      files.insert(entry->path().lexically_relative(folder));
    }
  }
  return files;
}

// A spreadsheet that is saved as text has tabs between its cells.
bool has_tabs_between_cells(const fs::path& file) {
  std::string start(4096, '\0');
  std::ifstream stream(file, std::ios::binary);
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  return std::ranges::any_of(split(start, "\r\n"), [](std::string_view line) {
    return line.find('\t') != std::string_view::npos;
  });
}

// The table that a file is named after, as "Skills.xlsx", "skill.csv" and "skills.csv.txt" are.
const std::string* table_meant_by(const fs::path& file, const std::set<std::string>& tables) {
  const std::string name = lower_case(file.filename().string());
  const std::string stem = name.substr(0, name.find('.'));
  const auto found = std::ranges::find_if(
      tables, [&](const std::string& table) { return typos_between(stem, table) <= 1; });
  return found == tables.end() ? nullptr : &*found;
}

}  // namespace

void note_unread_tables(const Source& source, const std::set<std::string>& tables, Notes& notes) {
  const std::vector<std::string> read = source.names_read();
  const fs::path& folder = source.folder().value();
  for (const std::string& file : files_under(folder)) {
    if (std::ranges::binary_search(read, file)) continue;
    const std::string type = extension_of(file);
    const bool is_sheet = std::ranges::count(sheet_types, type) > 0;
    const bool is_at_top = !fs::path(file).has_parent_path();
    const std::string* table = table_meant_by(file, tables);
    if (table != nullptr && (is_sheet || std::ranges::count(general_types, type) > 0)) {
      if (!is_at_top && !is_sheet) continue;  // It may be a map, such as maps/waves.txt.
      notes.add(fmt::format("{} is not one of the tables, and was not read; only {}.csv{} is",
                            in_quotes(file), *table, is_at_top ? "" : " in the top folder"));
    } else if (is_at_top &&
               (is_sheet || (type == ".txt" && has_tabs_between_cells(folder / file)))) {
      notes.add(in_quotes(file) + " is not one of the tables, and was not read");
    }
  }
}

}  // namespace troupe::content
