#include <fmt/format.h>

#include <istream>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "content/maps/element.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

// A stream buffer that shows how far the parser has read, so that elements get their line numbers.
class PositionedBuffer : public std::streambuf {
 public:
  explicit PositionedBuffer(std::string_view text) {
    char* begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
  }
  std::size_t offset() const { return gptr() - eback(); }
};

std::string_view item_tag(std::string_view list) {
  if (list == "properties") return "property";
  return list.ends_with('s') ? list.substr(0, list.size() - 1) : list;
}

// Builds elements directly from the parser's events. In a parsed JSON document, each tile would
// take 16 bytes.
class JsonConverter final : public nlohmann::json::json_sax_t {
 public:
  JsonConverter(ElementCounter& counter, const PositionedBuffer& text)
      : counter_(counter), text_(text) {}

  Element take_root() { return std::move(root_); }

  bool null() override { return true; }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool string(string_t& value) override { return scalar(std::move(value)); }
  bool number_float(double /*value*/, const string_t& text) override { return scalar(text); }
  bool number_integer(std::int64_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override {
    if (!open_.back().lists_tiles || value > std::numeric_limits<std::uint32_t>::max()) {
      return scalar(std::to_string(value));
    }
    open_.back().element.tiles.push_back(static_cast<std::uint32_t>(value));
    return true;
  }

  bool key(string_t& name) override {
    open_.back().key = name;
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    OpenObject& top = open_.back();
    ++top.lists;
    top.lists_tiles =
        top.key == "data" && (top.element.tag == "layer" || top.element.tag == "chunk");
    return true;
  }

  bool end_array() override {
    --open_.back().lists;
    open_.back().lists_tiles = false;
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    std::string_view tag;
    if (!open_.empty())
      tag = open_.back().lists > 0 ? item_tag(open_.back().key) : open_.back().key;
    open_.push_back({counter_.element_at(text_.offset(), open_.size(), tag)});
    return true;
  }

  bool end_object() override {
    Element done = std::move(open_.back().element);
    open_.pop_back();
    if (open_.empty()) {
      root_ = std::move(done);
    } else {
      add_child(open_.back().element, std::move(done));
    }
    return true;
  }

  bool parse_error(std::size_t offset, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    fail(counter_.location_at(offset), "", "bad JSON near " + in_quotes(token));
  }

 private:
  struct OpenObject {
    Element element;
    std::string key;
    int lists = 0;
    bool lists_tiles = false;
  };

  bool scalar(std::string text) {
    OpenObject& top = open_.back();
    if (top.lists_tiles) {
      fail(counter_.location_at(text_.offset()), "data", in_quotes(text) + " is not a tile id");
    }
    if (top.lists == 0) top.element.attributes[top.key] = std::move(text);
    return true;
  }

  static void take_as_properties(Element& owner, const Element& pairs) {
    for (const auto& [name, value] : pairs.attributes) owner.properties[lower_case(name)] = value;
  }

  // This also reads the format from before Tiled 1.2. There, properties are an object keyed by
  // name, and tiles are two objects keyed by id.
  static void add_child(Element& parent, Element child) {
    if (child.tag == "property") {
      parent.properties[lower_case(child.text("name"))] = child.text("value");
    } else if (child.tag == "properties") {
      take_as_properties(parent, child);
    } else if (child.tag == "tiles" || child.tag == "tileproperties") {
      for (Element& tile : child.children) {
        if (child.tag == "tileproperties") {
          take_as_properties(tile, tile);
          tile.attributes.clear();
        }
        tile.attributes["id"] = std::exchange(tile.tag, "tile");
        parent.children.push_back(std::move(tile));
      }
    } else {
      parent.children.push_back(std::move(child));
    }
  }

  ElementCounter& counter_;
  const PositionedBuffer& text_;
  std::vector<OpenObject> open_;
  Element root_;
};

}  // namespace

Element parse_tiled_json(const std::string& file, std::string_view text) {
  ElementCounter counter(file, text);
  if (!trimmed(text).starts_with('{')) fail({file, 1}, "", "bad JSON: the file must begin with {");
  PositionedBuffer buffer(text);
  std::istream stream(&buffer);
  JsonConverter converter(counter, buffer);
  nlohmann::json::sax_parse(stream, &converter);
  return converter.take_root();
}

}  // namespace troupe::content
