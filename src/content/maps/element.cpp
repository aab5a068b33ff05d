#include "content/maps/element.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "content/limits.hpp"
#include "content/tables/cell_text.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

template <class Number>
Number read_attribute(const Element& element, std::string_view attribute,
                      Number (CellText::*read)(Number, Number) const, Number least, Number most) {
  if (!element.has(attribute)) return 0;
  try {
    return (CellText{trimmed(element.text(attribute))}.*read)(least, most);
  } catch (const ParseError& error) {
    fail(element.location, attribute, error.what());
  }
}

}  // namespace

const Element* Element::child(std::string_view child_tag) const {
  const auto found = std::ranges::find(children, child_tag, &Element::tag);
  return found == children.end() ? nullptr : &*found;
}

std::string_view Element::text(std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? std::string_view() : found->second;
}

double Element::number(std::string_view attribute, double otherwise) const {
  if (!has(attribute)) return otherwise;
  return read_attribute<double>(*this, attribute, &CellText::number, -limits::integer,
                                limits::integer);
}

int Element::integer(std::string_view attribute) const {
  constexpr int far = 100'000'000;  // A sum of a few such numbers still fits in an int.
  return static_cast<int>(
      read_attribute<std::int64_t>(*this, attribute, &CellText::whole, -far, far));
}

std::uint32_t Element::tile_id(std::string_view attribute) const {
  return read_attribute<std::int64_t>(*this, attribute, &CellText::whole, 0,
                                      std::numeric_limits<std::uint32_t>::max());
}

bool is_true(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  return word == "true" || word == "yes" || word == "1";
}

Element parse_tiled(const std::string& file, std::string_view text) {
  // The contents decide. For a damaged file, the extension says which format to report errors in.
  const std::string_view start = trimmed(text);
  const std::string type = extension_of(file);
  const bool has_json_name = type == ".json" || type == ".tmj" || type == ".tsj" || type == ".tj";
  const bool is_json = start.starts_with('{') || (has_json_name && !start.starts_with('<'));
  return is_json ? parse_tiled_json(file, text) : parse_tiled_xml(file, text);
}

const FileLocation& ElementCounter::location_at(std::size_t offset) {
  offset = std::clamp(offset, offset_, text_.size());
  location_.line +=
      static_cast<int>(std::ranges::count(text_.substr(offset_, offset - offset_), '\n'));
  offset_ = offset;
  return location_;
}

Element ElementCounter::element_at(std::size_t offset, std::size_t depth, std::string_view tag) {
  const FileLocation& location = location_at(offset);
  if (depth > limits::map_nesting) {
    fail(location, "", fmt::format("elements nest more than {} deep", limits::map_nesting));
  }
  if (++elements_ > limits::map_elements) {
    fail(location, "", fmt::format("the file has more than {} elements", limits::map_elements));
  }
  return {std::string(tag), location};
}

}  // namespace troupe::content
