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
  // How much a row looks like the header. In order of importance: whether it names the table's
  // first column, how many columns it names, and whether it is not a comment.
  using HeaderScore = std::tuple<bool, std::size_t, bool>;

  HeaderScore score_as_header(const Record& record) const {
    std::set<std::size_t> columns;
    for (const std::string& cell : record.cells) {
      if (const Heading* heading = rows_.headings().find(cell)) columns.insert(heading->column);
    }
    return {columns.contains(0), columns.size(), !columns.empty() && !is_comment(record.cells[0])};
  }

  void find_header(std::string_view text) {
    HeaderScore best;
    for (const char separator : {',', ';', '\t'}) {
      int searched = 0;
      read_records(text, separator, [&](const Record& record) {
        if (const HeaderScore score = score_as_header(record); score > best) {
          best = score;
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

  // Counting rows is much quicker than reading them, so a huge table is refused early. The count
  // leaves out any line that might not be a row.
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
    const FileLocation location{file_, header_.line};
    std::set<const Heading*> seen;
    for (const std::string& cell : header_.cells) {
      const Heading* heading = rows_.headings().find(cell);
      if (heading == nullptr && !cell.empty() && !is_comment(cell)) {
        problems_.add(location, label_of(cell), rows_.headings().advice_on(cell));
      } else if (heading != nullptr && !seen.insert(heading).second) {
        problems_.add(location, heading->name, "the header has this column twice");
        heading = nullptr;
      }
      headings_.push_back(heading);
    }
    rows_.expect(location, headings_);
  }

  void read_record(const Record& record) {
    if (record.line == header_.line || is_comment(record.cells.front())) return;
    const FileLocation location{file_, record.line};
    const RowReader::Cells cells = cells_of(record);
    if (record.line < header_.line) {
      // Sorting a whole sheet can put rows above the header, where they would be skipped as titles.
      if (rows_.could_read(cells)) {
        problems_.add(location, "",
                      fmt::format("this row is above the header in line {}; move it below, or "
                                  "begin it with # if it is a title",
                                  header_.line));
      }
      return;
    }
    if (!has_rows_ && describes_columns(cells)) return;
    has_rows_ = true;
    check_cells_have_headings(record);
    if (!cells.empty()) rows_.read(location, cells);
  }

  RowReader::Cells cells_of(const Record& record) const {
    RowReader::Cells cells;
    for (std::size_t i = 0; i < std::min(record.cells.size(), headings_.size()); ++i) {
      if (headings_[i] == nullptr || record.cells[i].empty()) continue;
      cells.emplace_back(headings_[i], CellText{record.cells[i], separator_, headings_[i]->unit});
    }
    return cells;
  }

  // Whether the row holds type names, or repeats the header. Designers invent types of their own,
  // so only the type of the first column must be a known one. A valid row still counts as data,
  // even if its first cell is a word such as "text".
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

  // A game's own table may be all text, so this test is stricter. In the row "long_sword, Long
  // Sword", both cells only begin with the name of a type.
  bool describes_declared_columns(const RowReader::Cells& cells) const {
    return std::ranges::all_of(cells, [&](const auto& cell) {
      const auto& [heading, value] = cell;
      const std::string_view word = value.text.substr(0, value.text.find_first_of("0123456789[(<"));
      const bool is_bare = word.find_first_of(" _-.") == std::string_view::npos;
      return (is_bare && is_type_name(word)) || rows_.headings().find(value.text) == heading;
    });
  }

  void check_cells_have_headings(const Record& record) {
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
  // One for each cell of the header, or null if that column is not read.
  std::vector<const Heading*> headings_;
  bool has_rows_ = false;
};

}  // namespace

void read_sheet(const Table& table, const std::string& file, std::string_view text,
                Problems& problems, nlohmann::ordered_json* shown) {
  SheetReader(table, file, problems, shown).read(text);
}

}  // namespace troupe::content
