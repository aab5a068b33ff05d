#include "content/tables/column.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "content/text.hpp"

namespace troupe::content::column {
namespace {

using Shown = nlohmann::ordered_json;

constexpr grid::Area anywhere{{-limits::coordinate, -limits::coordinate},
                              {limits::coordinate, limits::coordinate}};

Shown show_duration(Duration duration, Unit unit) {
  if (unit == Unit::ticks) return duration.ticks;
  return show_number(static_cast<double>(duration.microseconds) / (unit == Unit::s ? 1e6 : 1e3));
}

Shown show_amounts(const Amounts& amounts) {
  Shown shown = Shown::array();
  for (const auto& [name, amount] : amounts) shown.push_back(fmt::format("{}:{}", name, amount));
  return shown;
}

Shown show_areas(const std::vector<grid::Area>& areas) {
  if (areas == std::vector{anywhere}) return "anywhere";
  Shown shown = Shown::array();
  for (const auto& [min, max] : areas) {
    shown.push_back({{"min", {min.x, min.y}}, {"max", {max.x, max.y}}});
  }
  return shown;
}

std::vector<std::uint32_t> read_ids(const CellText& value) {
  std::vector<std::uint32_t> ids;
  for (const CellText& item : value.items()) {
    const auto id = static_cast<std::uint32_t>(item.whole(1, limits::id));
    if (std::ranges::count(ids, id) > 0) item.reject("is listed twice");
    ids.push_back(id);
  }
  return ids;
}

double read_speed(const CellText& value) {
  constexpr double slowest = 0.001;
  const double speed = value.number(0, limits::speed);
  if (speed > 0 && speed < slowest) value.reject(fmt::format("is between 0 and {}", slowest));
  return speed;
}

}  // namespace

Shown show_number(double number) {
  const auto integer = static_cast<std::int64_t>(number);
  return static_cast<double>(integer) == number ? Shown(integer) : Shown(number);
}

nlohmann::json amounts_by_name(const Amounts& amounts) {
  nlohmann::json by_name = nlohmann::json::object();
  for (const auto& [name, amount] : amounts) by_name[json_key(name)] = amount;
  return by_name;
}

std::string json_key(const std::string& name) {
  return name.starts_with('[') ? '[' + name : name;
}

Column required(Column column) {
  column.is_required = true;
  return column;
}

Column id(std::uint32_t& field) {
  return required(whole("id", field, 1, limits::id));
}

Column reference(std::string name, std::uint32_t& field) {
  Column column = whole(name, field, 0, limits::id);
  column.add_fields = [name = std::move(name), &field](nlohmann::json& row) {
    if (field != 0) row[name] = field;
  };
  return column;
}

Column references(std::string name, std::vector<std::uint32_t>& field) {
  return of(std::move(name), field, read_ids, std::identity());
}

Column optional_whole(std::string name, std::optional<int>& field, int min) {
  return of(
      std::move(name), field,
      [=](const CellText& value) { return value.whole(min, limits::integer); },
      [](std::optional<int> number) { return number ? Shown(*number) : Shown(); });
}

Column number(std::string name, double& field, double max) {
  const auto read = [=](const CellText& value) { return value.number(0, max); };
  return of(std::move(name), field, read, show_number);
}

Column speed(double& field) {
  return of("speed", field, read_speed, show_number);
}

Column duration(std::string name, Duration& field) {
  return {.name = std::move(name),
          .read = [&field](const CellText& value) { field = value.duration(); },
          .reset = [&field] { field = {}; },
          .show = [&field](Unit unit) { return show_duration(field, unit); },
          .is_duration = true};
}

Column flag(std::string name, bool& field) {
  return of(std::move(name), field, &CellText::flag, std::identity());
}

Column text(std::string name, std::string& field) {
  return of(std::move(name), field, &CellText::name, std::identity());
}

Column rewards(Amounts& field) {
  Column column = of("rewards", field, &CellText::amounts, show_amounts);
  column.add_fields = [&field](nlohmann::json& row) { row["rewards"] = amounts_by_name(field); };
  return column;
}

Column areas(std::string name, std::vector<grid::Area>& field) {
  const auto read = [](const CellText& value) {
    return lower_case(value.text) == "anywhere" ? std::vector{anywhere} : value.areas();
  };
  return of(std::move(name), field, read, show_areas);
}

}  // namespace troupe::content::column
