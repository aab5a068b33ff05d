#include "content/tables/cell_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "content/limits.hpp"
#include "content/problems.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

constexpr std::string_view list_separators = " ,;|";

// 1,500 and 1.500 are each fifteen hundred in some countries and one and a half in others.
bool may_be_thousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t mark = text.find_first_of(".,");
  return mark >= 1 && mark <= 3 && text.size() == mark + 4 && text.front() != '0' &&
         text.find_first_not_of("0123456789.,") == std::string_view::npos;
}

// `is_count` says that in this column, 1,500 is more likely to mean 1500 than 1.5.
double read_number(const CellText& value, double min, double max, bool is_count) {
  std::string text(value.text);
  const bool has_comma = text.find(',') != std::string::npos;
  if (value.separator != ',') std::ranges::replace(text, ',', '.');
  const std::optional<double> number = number_from(text);
  if (!number) {
    const bool is_grouped = std::ranges::all_of(
        split(text, " .,'"), [](std::string_view group) { return number_from(group).has_value(); });
    value.reject(is_grouped ? "is not a number; write it like 1500 or 1.5" : "is not a number");
  }
  const bool is_decimal =
      value.separator == ',' || (value.separator == ';' && has_comma && !is_count);
  if (!is_decimal && may_be_thousands(text) && *number * 1000 <= max) {
    value.reject(fmt::format("could be {0:.0f} or {1}; write {0:.0f}, or {2}0", *number * 1000,
                             *number, value.text));
  }
  if (*number < min || *number > max) {
    value.reject(fmt::format("is out of range: {} to {}", min, max));
  }
  return *number;
}

// Removes a unit that matches the heading. So "500 ms" is valid under cooldown_ms, but not under
// cooldown_s.
CellText without_own_unit(const CellText& value) {
  const std::size_t end = value.text.find_last_of("0123456789") + 1;
  if (end == 0 || lower_case(trimmed(value.text.substr(end))) != name_of(value.unit)) return value;
  return {value.text.substr(0, end), value.separator};
}

std::vector<CellText> parts_of(const CellText& value, std::string_view separators) {
  std::vector<CellText> parts;
  for (const std::string_view part : split(value.text, separators)) parts.push_back({part});
  if (parts.empty()) value.reject("lists nothing");
  if (parts.size() > limits::list_items) {
    value.reject(fmt::format("lists more than {} items", limits::list_items));
  }
  return parts;
}

int coordinate_of(const CellText& value) {
  return static_cast<int>(value.whole(-limits::coordinate, limits::coordinate));
}

grid::Area area_of(const CellText& value) {
  const std::string text = lower_case(value.text);
  const std::size_t to = text.find("to");
  const grid::Cell a = CellText{trimmed(value.text.substr(0, to))}.cell();
  const grid::Cell b =
      to == std::string::npos ? a : CellText{trimmed(value.text.substr(to + 2))}.cell();
  return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}

std::vector<Point> path_of(const CellText& value) {
  std::vector<Point> path;
  for (const CellText& waypoint : parts_of(value, ">")) {
    const grid::Cell cell = waypoint.cell();
    path.push_back({static_cast<double>(cell.x), static_cast<double>(cell.y)});
  }
  if (path.size() < 2) value.reject("is not a path such as 0 1 > 8 1");
  return path;
}

}  // namespace

std::string_view name_of(Unit unit) {
  constexpr std::array names{"", "ticks", "ms", "s"};
  return names.at(static_cast<std::size_t>(unit));
}

void CellText::reject(std::string_view what) const {
  throw ParseError(fmt::format("{} {}", in_quotes(text), what));
}

double CellText::number(double min, double max) const {
  return read_number(*this, min, max, false);
}

std::int64_t CellText::whole(std::int64_t min, std::int64_t max) const {
  const double number = read_number(*this, min, max, true);
  if (number != std::floor(number)) reject("is not a whole number");
  return static_cast<std::int64_t>(number);
}

Duration CellText::duration() const {
  const CellText bare = without_own_unit(*this);
  if (unit == Unit::ticks) return Duration::of_ticks(bare.whole(0, limits::ticks));
  const double ms = unit == Unit::ms ? read_number(bare, 0, limits::seconds * 1000.0, true)
                                     : bare.number(0, limits::seconds) * 1000;
  return {.microseconds = std::max<std::int64_t>(std::llround(ms * 1000), ms > 0 ? 1 : 0)};
}

bool CellText::flag() const {
  if (number_from(text)) return whole(0, 1) == 1;
  return keyword({"no", "yes", "false", "true"}) % 2 == 1;
}

std::string CellText::name() const {
  if (std::ranges::any_of(text, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
    reject("has a line break, a tab or another control character in it");
  }
  if (text.size() > limits::name_bytes) reject(fmt::format("is over {} bytes", limits::name_bytes));
  return std::string(text);
}

std::size_t CellText::keyword(const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, lower_case(text));
  if (found == words.end()) reject(fmt::format("is not one of {}", fmt::join(words, ", ")));
  return found - words.begin();
}

std::vector<CellText> CellText::items() const {
  return parts_of(*this, list_separators);
}

Amounts CellText::amounts() const {
  const std::vector<CellText> parts = parts_of(*this, std::string(list_separators) + ':');
  if (parts.size() != 2 * static_cast<std::size_t>(std::ranges::count(text, ':'))) {
    reject("is not a list such as exp:100 gold:500");
  }
  Amounts amounts;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    std::string item = lower_case(parts[i].name());
    if (std::ranges::count(amounts, item, &Amount::name) > 0) parts[i].reject("is listed twice");
    amounts.push_back({std::move(item), parts[i + 1].whole(0, limits::integer)});
  }
  return amounts;
}

grid::Cell CellText::cell() const {
  const std::vector<std::string_view> parts = split(text, " ,()");
  if (parts.size() != 2) reject("is not a cell such as 3 -4");
  return {coordinate_of({parts[0]}), coordinate_of({parts[1]})};
}

std::vector<grid::Area> CellText::areas() const {
  std::vector<grid::Area> areas;
  for (const CellText& part : parts_of(*this, "|")) areas.push_back(area_of(part));
  return areas;
}

std::vector<std::vector<Point>> CellText::paths() const {
  std::vector<std::vector<Point>> paths;
  for (const CellText& part : parts_of(*this, "|")) paths.push_back(path_of(part));
  return paths;
}

}  // namespace troupe::content
