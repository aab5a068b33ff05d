#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "content/maps/map_file.hpp"

namespace troupe::content {

/// An element of a Tiled map, tileset or template. Tiled's XML and JSON formats are both read into
/// this one form.
///
/// Tags are those of the XML format, except that every kind of layer has the tag `layer`. The
/// structure is that of the JSON format: `data` and `encoding` are attributes of the layer,
/// `ellipse` is an attribute of the object, and each corner of a polygon is a child with the tag
/// `polygon`.
struct Element {
  std::string tag;
  FileLocation location;
  std::map<std::string, std::string, std::less<>> attributes;
  Properties properties;
  /// The tiles, if the file lists them and does not encode them in `data`.
  std::vector<std::uint32_t> tiles;
  std::vector<Element> children;

  bool has(std::string_view attribute) const { return attributes.contains(attribute); }
  const Element* child(std::string_view child_tag) const;

  /// These read an attribute. If it is absent, they return an empty string, 0 or `otherwise`. If it
  /// is malformed, they throw InvalidContent.
  std::string_view text(std::string_view attribute) const;
  double number(std::string_view attribute, double otherwise = 0) const;
  int integer(std::string_view attribute) const;
  std::uint32_t tile_id(std::string_view attribute) const;

  /// Some versions of Tiled call this attribute `class`, and others `type`.
  std::string_view class_name() const { return text(text("class").empty() ? "type" : "class"); }
};

/// Whether the text of an attribute or property means true.
bool is_true(std::string_view text);

/// Parses a file in Tiled's XML or JSON format. Throws InvalidContent.
Element parse_tiled(const std::string& file, std::string_view text);

/// Makes the elements for a parser. It gives each its line number, and enforces the limits on their
/// number and nesting.
class ElementCounter {
 public:
  ElementCounter(const std::string& file, std::string_view text)
      : location_{file, 1}, text_(text) {}

  /// The offsets of successive calls must not decrease.
  const FileLocation& location_at(std::size_t offset);
  Element element_at(std::size_t offset, std::size_t depth, std::string_view tag);

 private:
  FileLocation location_;
  std::string_view text_;
  std::size_t offset_ = 0;
  int elements_ = 0;
};

Element parse_tiled_xml(const std::string& file, std::string_view text);
Element parse_tiled_json(const std::string& file, std::string_view text);

}  // namespace troupe::content
