#include <fmt/format.h>

#include <charconv>
#include <pugixml.hpp>

#include "content/maps/element.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

class XmlConverter {
 public:
  explicit XmlConverter(ElementCounter& counter) : counter_(counter) {}

  Element convert(pugi::xml_node node, std::size_t depth) {
    const std::string_view tag = node.name();
    const bool is_layer = tag == "group" || (tag == "objectgroup" && !is_in_tile(node));
    Element element = counter_.element_at(node.offset_debug(), depth, is_layer ? "layer" : tag);
    fill(element, node, depth);
    return element;
  }

 private:
  static bool is_in_tile(pugi::xml_node node) {
    return std::string_view(node.parent().name()) == "tile";
  }

  void fill(Element& element, pugi::xml_node node, std::size_t depth) {
    for (const pugi::xml_attribute attribute : node.attributes()) {
      element.attributes[attribute.name()] = attribute.value();
    }
    const std::string_view parent = node.name();
    const bool holds_tiles = parent == "data" || parent == "chunk";
    if (holds_tiles && !node.text().empty()) element.attributes["data"] = node.text().get();

    for (const pugi::xml_node child : node.children()) {
      if (child.type() != pugi::node_element) continue;
      const std::string_view tag = child.name();
      if (tag == "tile" && holds_tiles) {
        add_tile(element, child);
      } else if (tag == "data" && parent == "layer") {
        fill(element, child, depth);
      } else if (tag == "properties") {
        add_properties(element, child);
      } else if (tag == "polygon" || tag == "polyline") {
        add_corners(element, child, depth);
      } else if (tag == "ellipse" || tag == "capsule" || tag == "point") {
        element.attributes[child.name()] = "true";
      } else {
        element.children.push_back(convert(child, depth + 1));
      }
    }
  }

  void add_tile(Element& element, pugi::xml_node tile) {
    const std::string_view id = tile.attribute("gid").as_string("0");
    const auto [end, error] = std::from_chars(id.begin(), id.end(), element.tiles.emplace_back());
    if (error != std::errc{} || end != id.end()) {
      fail(counter_.location_at(tile.offset_debug()), "gid", in_quotes(id) + " is not a tile id");
    }
  }

  static void add_properties(Element& element, pugi::xml_node list) {
    for (const pugi::xml_node property : list.children("property")) {
      element.properties[lower_case(property.attribute("name").value())] =
          property.attribute("value").as_string(property.text().get());
    }
  }

  void add_corners(Element& element, pugi::xml_node shape, std::size_t depth) {
    for (const std::string_view pair : split(shape.attribute("points").value(), " ")) {
      Element corner = counter_.element_at(shape.offset_debug(), depth, shape.name());
      const std::size_t comma = pair.find(',');
      corner.attributes["x"] = pair.substr(0, comma);
      corner.attributes["y"] = comma == std::string_view::npos ? "" : pair.substr(comma + 1);
      element.children.push_back(std::move(corner));
    }
  }

  ElementCounter& counter_;
};

}  // namespace

Element parse_tiled_xml(const std::string& file, std::string_view text) {
  ElementCounter counter(file, text);
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    fail(counter.location_at(parsed.offset), "", fmt::format("bad XML: {}", parsed.description()));
  }
  return XmlConverter(counter).convert(document.document_element(), 0);
}

}  // namespace troupe::content
