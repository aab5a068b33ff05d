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

/// A value in a scenario file. Whatever is wrong with it throws an error that says where it is,
/// such as `inputs[2].who`.
class Field {
 public:
  using Words = std::initializer_list<std::string_view>;

  explicit Field(const nlohmann::json& value, std::string where = "")
      : value_(&value), where_(std::move(where)) {}

  const nlohmann::json& json() const { return *value_; }
  [[noreturn]] void fail(std::string_view problem) const;

  /// An object may also have `about`, for a comment.
  void allow_only(Words keys) const;
  std::optional<Field> find(const std::string& key) const;
  Field operator[](const std::string& key) const;

  std::vector<Field> items() const;
  /// Empty if the key is missing.
  std::vector<Field> items(const std::string& key) const;

  std::int64_t integer(std::int64_t least = 0, std::int64_t most = content::limits::integer) const;
  double number(double least, double most) const;
  bool flag() const;
  std::string text() const;
  /// Its index among the words.
  std::size_t choice(Words words) const;
  grid::Cell cell() const;
  grid::Direction direction() const;
  Amounts amounts() const;

  /// These leave `to` as it is if the key is missing.
  void read(const std::string& key, int& to, int least = 0,
            int most = content::limits::integer) const;
  void read(const std::string& key, double& to, double most) const;
  /// From `<stem>_ticks`, `<stem>_ms` or `<stem>_s`.
  void read(const std::string& stem, Duration& to) const;

 private:
  const nlohmann::json* value_;
  std::string where_;
};

}  // namespace troupe::room
