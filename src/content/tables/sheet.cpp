#include "content/tables/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "content/tables/csv.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

constexpr int rows_searched_for_header = 100;

class SheetReader {
 public:
  SheetReader(const Table& table, const std::string& file, Problems& problems,
              nlohmann::ordered_json* shown)
      : table_(table), file_(file), problems_(problems), rows_(table, problems, shown) {}

  void read(std::string_view text) {
    find_header(text);
    match_header();
    refuse_if_too_long(text);
    const int broken_line = read_records(text, separator_, [&](const Record& record) {
      read_record(record);
      return true;
    });
    if (broken_line != 0) fail({file_, broken_line}, "", "a quote opens here and does not close");
  }

 private:
  // Whether it has the first column, how many columns it has, and whether it is no comment.
  using Likeness = std::tuple<bool, std::size_t, bool>;

  Likeness likeness_to_header(const Record& record) const {
    std::set<std::size_t> columns;
    for (const std::string& cell : record.cells) {
      if (const Heading* heading = rows_.headings().find(cell)) columns.insert(heading->column);
    }
    return {columns.contains(0), columns.size(), !columns.empty() && !is_comment(record.cells[0])};
  }

  void find_header(std::string_view text) {
    Likeness best;
    for (const char separator : {',', ';', '\t'}) {
      int searched = 0;
      read_records(text, separator, [&](const Record& record) {
        if (const Likeness likeness = likeness_to_header(record); likeness > best) {
          best = likeness;
          header_ = record;
          separator_ = separator;
        }
        return ++searched < rows_searched_for_header;
      });
    }
    if (header_.line == 0) {
      std::string examples = table_.columns[0].name;
      if (table_.columns.size() > 1) examples += " and " + table_.columns[1].name;
      fail({file_, 1}, "", "no header row names the columns, such as " + examples);
    }
  }

  // Skimming is far quicker than reading. This counts only what is surely a row.
  void refuse_if_too_long(std::string_view text) const {
    if (std::ranges::count(text, '\n') <= limits::rows) return;
    int rows = -rows_searched_for_header;
    read_records(text, separator_, [&](const Record& record) {
      if (!is_comment(record.cells.front()) && !cells_of(record).empty()) {
        check_row_count({file_}, ++rows);
      }
      return true;
    });
  }

  void match_header() {
    const FileLocation place{file_, header_.line};
    std::set<const Heading*> seen;
    for (const std::string& cell : header_.cells) {
      const Heading* heading = rows_.headings().find(cell);
      if (heading == nullptr && !cell.empty() && !is_comment(cell)) {
        problems_.add(place, label_of(cell), rows_.headings().advice_on(cell));
      } else if (heading != nullptr && !seen.insert(heading).second) {
        problems_.add(place, heading->name, "the header has this column twice");
        heading = nullptr;
      }
      headings_.push_back(heading);
    }
    rows_.expect(place, headings_);
  }

  void read_record(const Record& record) {
    if (record.line == header_.line || is_comment(record.cells.front())) return;
    const FileLocation place{file_, record.line};
    const RowReader::Cells cells = cells_of(record);
    if (record.line < header_.line) {
      // Sorting a whole sheet puts its rows above the header, where they would pass for titles.
      if (rows_.could_read(cells)) {
        problems_.add(place, "",
                      fmt::format("this row is above the header in line {}; move it below, or "
                                  "begin it with # if it is a title",
                                  header_.line));
      }
      return;
    }
    if (!has_rows_ && describes_columns(cells)) return;
    has_rows_ = true;
    check_for_strays(record);
    if (!cells.empty()) rows_.read(place, cells);
  }

  RowReader::Cells cells_of(const Record& record) const {
    RowReader::Cells cells;
    for (std::size_t i = 0; i < std::min(record.cells.size(), headings_.size()); ++i) {
      if (headings_[i] == nullptr || record.cells[i].empty()) continue;
      cells.emplace_back(headings_[i], CellText{record.cells[i], separator_, headings_[i]->unit});
    }
    return cells;
  }

  // A row of type names, or the header once more. Designers name types of their own, so only the
  // first column's need be known. A good row whose room is called "text" is still a row.
  bool describes_columns(const RowReader::Cells& cells) {
    bool describes = false;
    for (const auto& [heading, value] : cells) {
      if (number_from(value.text)) return false;
      if (heading->column != 0) continue;
      describes = is_type_name(value.text) || rows_.headings().find(value.text) == heading;
    }
    const auto is_type = [](const auto& cell) { return is_type_name(cell.second.text); };
    if (table_.is_declared) return describes && describes_declared_columns(cells);
    return describes && (std::ranges::all_of(cells, is_type) || !rows_.could_read(cells));
  }

  // A game's table may be all text, and "long_sword, Long Sword" only begins like two types.
  bool describes_declared_columns(const RowReader::Cells& cells) const {
    return std::ranges::all_of(cells, [&](const auto& cell) {
      const auto& [heading, value] = cell;
      const std::string_view word = value.text.substr(0, value.text.find_first_of("0123456789[(<"));
      const bool is_bare = word.find_first_of(" _-.") == std::string_view::npos;
      return (is_bare && is_type_name(word)) || rows_.headings().find(value.text) == heading;
    });
  }

  void check_for_strays(const Record& record) {
    for (std::size_t i = 0; i < record.cells.size(); ++i) {
      const bool has_heading = i < header_.cells.size() && !header_.cells[i].empty();
      if (has_heading || record.cells[i].empty()) continue;
      problems_.add({file_, record.line}, fmt::format("column {}", i + 1),
                    fmt::format("{} has no heading above it; a cell that holds the separator "
                                "needs quotes",
                                in_quotes(record.cells[i])));
      return;
    }
  }

  static std::string label_of(std::string_view cell) {
    const std::string shown = in_quotes(cell);
    return shown.substr(1, shown.rfind('"') - 1);
  }

  const Table& table_;
  const std::string& file_;
  Problems& problems_;
  RowReader rows_;
  char separator_ = ',';
  Record header_;
  std::vector<const Heading*> headings_;  // For each cell of the header; null if it is not read.
  bool has_rows_ = false;
};

}  // namespace

void read_sheet(const Table& table, const std::string& file, std::string_view text,
                Problems& problems, nlohmann::ordered_json* shown) {
  SheetReader(table, file, problems, shown).read(text);
}

}  // namespace troupe::content
