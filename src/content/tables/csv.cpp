#include "content/tables/csv.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "content/problems.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Converter converter_from(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  return {reinterpret_cast<std::intptr_t>(opened) == -1 ? nullptr : opened, iconv_close};
}

// libcsv does not count lines, so this gives it one line at a time.
class RecordParser {
 public:
  explicit RecordParser(char separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
  }
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  ~RecordParser() { csv_free(&parser_); }

  // Returns false for a stray quote in a cell that spans lines, since that could swallow whole
  // rows. Within one line, a stray quote is harmless.
  bool feed(std::string_view line, int number) {
    if (is_complete_) {
      record_.line = number;
      record_.cells.clear();
    }
    csv_set_opts(&parser_, CSV_REPALL_NL | (is_complete_ ? 0 : CSV_STRICT));
    is_complete_ = false;
    return parse(line) && parse("\n");
  }

  bool is_complete() const { return is_complete_; }
  const Record& record() const { return record_; }

 private:
  bool parse(std::string_view text) {
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_end, this) == text.size();
  }
  static void on_cell(void* text, std::size_t size, void* self) {
    static_cast<RecordParser*>(self)->record_.cells.emplace_back(
        trimmed({static_cast<const char*>(text), size}));
  }
  static void on_end(int /*terminator*/, void* self) {
    static_cast<RecordParser*>(self)->is_complete_ = true;
  }

  csv_parser parser_{};
  Record record_;
  bool is_complete_ = true;
};

}  // namespace

std::string decode(const std::string& file, std::string_view bytes, const std::string& encoding) {
  constexpr std::size_t max_growth = 3;
  std::string text(bytes.size() * max_growth, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter_from(encoding).get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  if (in_left > 0) {
    fail({file, static_cast<int>(std::ranges::count(text, '\n')) + 1}, "",
         fmt::format("byte {:#04x} is not {} text; save the file in that encoding, or name another "
                     "in the `encoding` setting of settings.csv",
                     static_cast<std::uint8_t>(*in), encoding));
  }
  if (text.starts_with("\ufeff")) text.erase(0, std::string_view("\ufeff").size());
  return text;
}

// A suffix such as //IGNORE is refused, because iconv would then drop what it cannot decode.
bool is_encoding(const std::string& name) {
  return name.find('/') == std::string::npos && converter_from(name) != nullptr;
}

int read_records(std::string_view text, char separator,
                 const std::function<bool(const Record&)>& visit) {
  RecordParser parser(separator);
  for (int line = 1; !text.empty(); ++line) {
    if (!parser.feed(take_line(text), line)) break;
    if (!parser.is_complete()) continue;
    const bool is_empty = std::ranges::all_of(parser.record().cells, &std::string::empty);
    if (!is_empty && !visit(parser.record())) break;
  }
  return parser.is_complete() ? 0 : parser.record().line;
}

}  // namespace troupe::content
