#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "content/limits.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

namespace troupe::room {

/// A JSON value in a scenario file, together with its path, such as `inputs[2].who`. Each function
/// that finds the value wrong throws std::invalid_argument with that path.
class Field {
 public:
  using Words = std::initializer_list<std::string_view>;

  explicit Field(const nlohmann::json& value, std::string path = "")
      : value_(&value), path_(std::move(path)) {}

  const nlohmann::json& json() const { return *value_; }
  [[noreturn]] void fail(std::string_view problem) const;

  /// Fails if the object has any other key. The key `about` is always allowed, for a comment.
  void allow_only(Words keys) const;
  std::optional<Field> find(const std::string& key) const;
  Field operator[](const std::string& key) const;

  std::vector<Field> items() const;
  /// The items of the list under `key`, or none if the key is missing.
  std::vector<Field> items(const std::string& key) const;

  std::int64_t integer(std::int64_t min = 0, std::int64_t max = content::limits::integer) const;
  double number(double min, double max) const;
  bool flag() const;
  std::string text() const;
  /// The value must be one of the words. Returns its index among them.
  std::size_t choice(Words words) const;
  grid::Cell cell() const;
  grid::Direction direction() const;
  Amounts amounts() const;

  /// These leave `to` as it is if the key is missing.
  void read(const std::string& key, int& to, int min = 0, int max = content::limits::integer) const;
  void read(const std::string& key, double& to, double max) const;
  /// Reads `<stem>_ticks`, `<stem>_ms` or `<stem>_s`.
  void read(const std::string& stem, Duration& to) const;

 private:
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace troupe::room
