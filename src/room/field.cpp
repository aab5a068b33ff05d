#include "room/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace troupe::room {
namespace {

std::string shown_value(const nlohmann::json& value) {
  if (value.is_structured()) return value.is_array() ? "a list" : "an object";
  return value.dump();
}

}  // namespace

void Field::fail(std::string_view problem) const {
  throw std::invalid_argument(fmt::format("{}{}{}", path_, path_.empty() ? "" : ": ", problem));
}

void Field::allow_only(Words keys) const {
  if (!value_->is_object()) fail("must be an object, not " + shown_value(*value_));
  for (const auto& item : value_->items()) {
    if (item.key() == "about" || std::ranges::count(keys, item.key()) > 0) continue;
    (*this)[item.key()].fail(fmt::format("unknown key; the keys are {}", fmt::join(keys, ", ")));
  }
}

std::optional<Field> Field::find(const std::string& key) const {
  if (!value_->is_object()) fail("must be an object, not " + shown_value(*value_));
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return Field(*found, path_.empty() ? key : path_ + "." + key);
}

Field Field::operator[](const std::string& key) const {
  if (auto field = find(key)) return *field;
  fail(fmt::format("'{}' is missing", key));
}

std::vector<Field> Field::items() const {
  if (!value_->is_array()) fail("must be a list, not " + shown_value(*value_));
  std::vector<Field> items;
  for (const auto& item : *value_) {
    items.emplace_back(item, fmt::format("{}[{}]", path_, items.size()));
  }
  return items;
}

std::vector<Field> Field::items(const std::string& key) const {
  const auto list = find(key);
  return list ? list->items() : std::vector<Field>{};
}

std::int64_t Field::integer(std::int64_t min, std::int64_t max) const {
  const double value = number(static_cast<double>(min), static_cast<double>(max));
  if (value != std::floor(value)) fail("must be a whole number, not " + shown_value(*value_));
  return value_->get<std::int64_t>();
}

double Field::number(double min, double max) const {
  if (!value_->is_number() || value_->get<double>() < min || value_->get<double>() > max) {
    fail(fmt::format("must be a number from {} to {}, not {}", min, max, shown_value(*value_)));
  }
  return value_->get<double>();
}

bool Field::flag() const {
  if (!value_->is_boolean()) fail("must be true or false, not " + shown_value(*value_));
  return value_->get<bool>();
}

std::string Field::text() const {
  if (!value_->is_string()) fail("must be text, not " + shown_value(*value_));
  return value_->get<std::string>();
}

std::size_t Field::choice(Words words) const {
  const auto* found = std::ranges::find(words, text());
  if (found == words.end()) {
    fail(fmt::format("must be one of {}, not {}", fmt::join(words, ", "), shown_value(*value_)));
  }
  return found - words.begin();
}

grid::Cell Field::cell() const {
  if (!value_->is_array() || value_->size() != 2) fail("must be [x, y]");
  const std::vector<Field> pair = items();
  return {static_cast<int>(pair[0].integer(-content::limits::integer)),
          static_cast<int>(pair[1].integer(-content::limits::integer))};
}

grid::Direction Field::direction() const {
  return static_cast<grid::Direction>(choice({"up", "down", "left", "right"}));
}

Amounts Field::amounts() const {
  Amounts amounts;
  for (const Field& item : items()) {
    const std::string text = item.text();
    const std::size_t colon = text.find(':');
    Amount& amount = amounts.emplace_back(Amount{text.substr(0, colon)});
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data() + (colon + 1), end, amount.amount);
    if (colon == std::string::npos || parsed.ec != std::errc{} || parsed.ptr != end) {
      item.fail("must be like gold:500, not " + shown_value(item.json()));
    }
  }
  return amounts;
}

void Field::read(const std::string& key, int& to, int min, int max) const {
  if (const auto field = find(key)) to = static_cast<int>(field->integer(min, max));
}

void Field::read(const std::string& key, double& to, double max) const {
  if (const auto field = find(key)) to = field->number(0, max);
}

void Field::read(const std::string& stem, Duration& to) const {
  constexpr double day_s = content::limits::seconds;
  if (const auto ticks = find(stem + "_ticks"))
    to = Duration::of_ticks(ticks->integer(0, content::limits::ticks));
  if (const auto ms = find(stem + "_ms")) to = {0, std::llround(ms->number(0, day_s * 1e3) * 1e3)};
  if (const auto s = find(stem + "_s")) to = {0, std::llround(s->number(0, day_s) * 1e6)};
}

}  // namespace troupe::room
