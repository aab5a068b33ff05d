#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "content/maps/map_file.hpp"

namespace troupe::content {

/// A part of a Tiled map, tileset or template, in one form for both XML and JSON. Tags are XML's,
/// except that every kind of layer is a `layer`. The rest is as in JSON: a layer has its data, and
/// its `encoding`, itself; `ellipse` is an attribute; each corner is a `polygon` child.
struct Element {
  std::string tag;
  FileLocation place;
  std::map<std::string, std::string, std::less<>> attributes;
  Properties properties;
  std::vector<std::uint32_t> tiles;  ///< Listed one by one. Otherwise they are encoded in `data`.
  std::vector<Element> children;

  bool has(std::string_view attribute) const { return attributes.contains(attribute); }
  const Element* child(std::string_view child_tag) const;

  /// An attribute that is absent is empty, or `otherwise`. One that is wrong throws Invalid.
  std::string_view text(std::string_view attribute) const;
  double number(std::string_view attribute, double otherwise = 0) const;
  int integer(std::string_view attribute) const;
  std::uint32_t tile_id(std::string_view attribute) const;

  /// Tiled has called it both `class` and `type`.
  std::string_view class_name() const { return text(text("class").empty() ? "type" : "class"); }
};

/// Whether an attribute or property says yes.
bool is_true(std::string_view text);

/// Parses XML or JSON, whichever `text` is. Throws Invalid.
Element parse_tiled(const std::string& file, std::string_view text);

/// Follows a parser through a file, to place each element and keep the file within the limits.
class ElementCounter {
 public:
  ElementCounter(const std::string& file, std::string_view text) : place_{file, 1}, text_(text) {}

  /// Offsets never go back.
  const FileLocation& place_at(std::size_t offset);
  Element element_at(std::size_t offset, std::size_t depth, std::string_view tag);

 private:
  FileLocation place_;
  std::string_view text_;
  std::size_t offset_ = 0;
  int elements_ = 0;
};

Element parse_tiled_xml(const std::string& file, std::string_view text);
Element parse_tiled_json(const std::string& file, std::string_view text);

}  // namespace troupe::content
