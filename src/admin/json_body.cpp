#include "admin/json_body.hpp"

#include "value/msgpack.hpp"

namespace troupe::admin {
namespace {

/// The parser takes any depth, at a cost of a hundred bytes for each bracket. This costs nothing.
bool is_too_deep(std::string_view text) {
  // The body's own object and a tag such as {"[float]": "inf"} are no levels of a value.
  constexpr int deepest = value::max_depth + 2;
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= deepest; ++i) {
    const char letter = text[i];
    if (letter == '"') is_in_string = !is_in_string;
    if (letter == '\\') ++i;
    if (is_in_string) continue;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
  }
  return depth > deepest;
}

}  // namespace

nlohmann::json parse_body(const ApiCall& call, std::size_t max_bytes) {
  const std::string& body = call.request.body;
  if (body.size() > max_bytes) {
    throw Refused(
        413, fmt::format("the body has {} bytes, but the limit is {}", body.size(), max_bytes));
  }
  if (is_too_deep(body)) {
    throw Refused(400, fmt::format("the JSON is more than {} deep", value::max_depth));
  }
  try {
    return nlohmann::json::parse(body);
  } catch (const nlohmann::json::exception& error) {
    // The parser's text begins with its own code, and ends with all that it last read.
    constexpr std::size_t longest = 200;
    const std::string_view text = error.what();
    throw Refused(400, fmt::format("the body must be a JSON object: {}",
                                   text.substr(text.find(' ') + 1, longest)));
  }
}

Value as_value(const nlohmann::json& json, std::string_view what, std::size_t max_bytes) {
  Value value;
  try {
    value = value::from_json(json);
  } catch (const BadValue& error) {
    throw Refused(400, fmt::format("{}: {}", what, error.what()));
  }
  if (value.bytes.size() <= max_bytes) return value;
  throw Refused(400, fmt::format("{} may take {} bytes as MessagePack, and takes {}", what,
                                 max_bytes, value.bytes.size()));
}

Value as_table(const nlohmann::json& json, std::string_view what, std::size_t max_bytes) {
  Value value = as_value(json, what, max_bytes);
  if (!value.is_nil() && value::Unpacker(value.bytes).next().is_table()) return value;
  throw Refused(400, fmt::format("{} must be a table: a JSON object or list", what));
}

}  // namespace troupe::admin
