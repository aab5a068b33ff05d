#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "content/tables/column.hpp"

namespace troupe::content {

/// One valid heading of a column. A duration has one heading for each unit.
struct Heading {
  std::size_t column = 0;
  Unit unit = Unit::none;
  std::string name;  ///< Such as `cooldown_ms`.
  std::string key;   ///< The name without case or punctuation, such as `cooldownms`.
};

/// Finds a table's columns by their headings, ignoring letter case, spaces and punctuation.
class Headings {
 public:
  explicit Headings(const std::vector<Column>& columns);

  const Heading* find(std::string_view text) const;
  const Heading& nearest(std::string_view text) const;

  /// The message for a heading that find() does not know.
  std::string advice_on(std::string_view text) const;

 private:
  std::string suggestion_for(std::string_view text) const;

  std::vector<Heading> headings_;
};

std::string heading_of(const Column& column, Unit unit);

/// Whether a row or column that begins with this cell is a comment.
bool is_comment(std::string_view cell);

/// Whether the cell is the name of a type, such as `int32` or `string[]`.
bool is_type_name(std::string_view cell);

}  // namespace troupe::content
