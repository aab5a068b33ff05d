#include "admin/json_body.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "value/msgpack.hpp"

namespace troupe::admin {
namespace {

/// Checks the depth before parsing. The parser accepts any depth, and takes about 100 bytes for
/// each open bracket.
bool is_too_deep(std::string_view text) {
  // The body's outer object and a tag such as {"[float]": "inf"} do not count as levels of a value.
  constexpr int max_json_depth = value::max_depth + 2;
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= max_json_depth; ++i) {
    const char letter = text[i];
    if (letter == '"') is_in_string = !is_in_string;
    if (letter == '\\') ++i;
    if (is_in_string) continue;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
  }
  return depth > max_json_depth;
}

const nlohmann::json::array_t& as_list(const nlohmann::json& value, const char* key) {
  constexpr std::size_t max_items = 1000;
  if (value.is_array() && value.size() <= max_items)
    return value.get_ref<const nlohmann::json::array_t&>();
  throw ApiError(400, fmt::format("'{}' must be a list of at most {}", key, max_items));
}

std::string as_text(const nlohmann::json& value, const char* key, std::size_t max_bytes) {
  return require_plain_line(value.is_string() ? value.get<std::string>() : "", max_bytes, key);
}

std::vector<std::string> as_texts(const nlohmann::json& value, const char* key,
                                  std::size_t max_bytes) {
  std::vector<std::string> texts;
  for (const auto& each : as_list(value, key)) texts.push_back(as_text(each, key, max_bytes));
  return texts;
}

std::int64_t as_number(const nlohmann::json& value, const char* key, std::int64_t max) {
  if (value.is_number_unsigned() && value >= 1 && value <= max) return value;
  throw ApiError(400, fmt::format("'{}' takes whole numbers from 1 to {}", key, max));
}

}  // namespace

nlohmann::json parse_body(const ApiRequest& request, std::size_t max_bytes) {
  const std::string& body = request.http.body;
  if (body.size() > max_bytes) {
    throw ApiError(
        413, fmt::format("the body has {} bytes, but the limit is {}", body.size(), max_bytes));
  }
  if (is_too_deep(body)) {
    throw ApiError(400, fmt::format("the JSON is more than {} deep", value::max_depth));
  }
  try {
    return nlohmann::json::parse(body);
  } catch (const nlohmann::json::exception& error) {
    // The parser's message begins with an error code, and may end with a long quote of the input.
    constexpr std::size_t max_error_bytes = 200;
    const std::string_view text = error.what();
    throw ApiError(400, fmt::format("the body must be a JSON object: {}",
                                    text.substr(text.find(' ') + 1, max_error_bytes)));
  }
}

Value as_value(const nlohmann::json& json, std::string_view what, std::size_t max_bytes) {
  Value value;
  try {
    value = value::from_json(json);
  } catch (const BadValue& error) {
    throw ApiError(400, fmt::format("{}: {}", what, error.what()));
  }
  if (value.bytes.size() <= max_bytes) return value;
  throw ApiError(400, fmt::format("{} may take {} bytes as MessagePack, and takes {}", what,
                                  max_bytes, value.bytes.size()));
}

Value as_table(const nlohmann::json& json, std::string_view what, std::size_t max_bytes) {
  Value value = as_value(json, what, max_bytes);
  if (!value.is_nil() && value::Unpacker(value.bytes).next().is_table()) return value;
  throw ApiError(400, fmt::format("{} must be a table: a JSON object or list", what));
}

JsonBody::JsonBody(const ApiRequest& request, std::initializer_list<std::string_view> known_keys)
    : json_(parse_body(request)) {
  if (!json_.is_object()) throw ApiError(400, "the body must be a JSON object");
  for (const auto& entry : json_.items()) {
    if (std::ranges::count(known_keys, entry.key()) > 0) continue;
    throw ApiError(400, fmt::format("unknown key '{}'; there are {}", entry.key(),
                                    fmt::join(known_keys, ", ")));
  }
}

bool JsonBody::has(const char* key) const {
  return json_.contains(key) && !json_[key].is_null();
}

std::string JsonBody::text(const char* key, std::size_t max_bytes) const {
  return as_text(at(key), key, max_bytes);
}

std::vector<std::string> JsonBody::texts(const char* key, std::size_t max_bytes) const {
  return as_texts(at(key), key, max_bytes);
}

std::map<std::string, std::vector<std::string>> JsonBody::texts_by_name(
    const char* key, std::size_t max_bytes) const {
  std::map<std::string, std::vector<std::string>> lists;
  for (const auto& entry : object(key).items()) {
    const std::string name = require_plain_line(entry.key(), max_name_bytes, "a player's name");
    lists[name] = as_texts(entry.value(), name.c_str(), max_bytes);
  }
  return lists;
}

std::int64_t JsonBody::number(const char* key, std::int64_t max) const {
  return as_number(at(key), key, max);
}

std::vector<std::uint32_t> JsonBody::ids(const char* key) const {
  std::vector<std::uint32_t> ids;
  for (const auto& value : as_list(at(key), key)) ids.push_back(as_number(value, key, UINT32_MAX));
  return ids;
}

std::string JsonBody::address(const char* key) const {
  return at(key).is_number_unsigned() ? at(key).dump() : text(key, room::limit::address_bytes);
}

Value JsonBody::table(const char* key, std::size_t max_bytes) const {
  return as_value(object(key), fmt::format("'{}'", key), max_bytes);
}

room::Message JsonBody::message() const {
  room::Message message{text("name", room::limit::name_bytes)};
  if (has("message"))
    message.value = as_value(at("message"), "'message'", room::limit::message_bytes);
  return message;
}

const nlohmann::json& JsonBody::at(const char* key) const {
  if (!has(key)) throw ApiError(400, fmt::format("'{}' is missing", key));
  return json_[key];
}

const nlohmann::json& JsonBody::object(const char* key) const {
  if (!at(key).is_object()) throw ApiError(400, fmt::format("'{}' must be an object", key));
  return at(key);
}

}  // namespace troupe::admin
