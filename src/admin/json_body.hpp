#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "admin/endpoint.hpp"
#include "core/text.hpp"
#include "value/value.hpp"

namespace troupe::admin {

/// A request's JSON object. Whatever is wrong with it is refused by the key's name.
class JsonBody {
 public:
  JsonBody(const ApiCall& call, std::initializer_list<std::string_view> keys)
      : json_(nlohmann::json::parse(call.request.body, nullptr, false)) {
    if (!json_.is_object()) throw Refused(400, "the body must be a JSON object");
    for (const auto& entry : json_.items()) {
      if (std::ranges::count(keys, entry.key()) > 0) continue;
      throw Refused(
          400, fmt::format("unknown key '{}'; there are {}", entry.key(), fmt::join(keys, ", ")));
    }
  }

  bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }

  std::string text(const char* key, std::size_t max_bytes = max_name_bytes) const {
    return as_text(at(key), key, max_bytes);
  }

  std::int64_t number(const char* key, std::int64_t most) const {
    return as_number(at(key), key, most);
  }

  std::vector<std::string> texts(const char* key, std::size_t max_bytes = max_name_bytes) const {
    std::vector<std::string> texts;
    for (const auto& value : list(key)) texts.push_back(as_text(value, key, max_bytes));
    return texts;
  }

  std::vector<std::uint32_t> ids(const char* key) const {
    std::vector<std::uint32_t> ids;
    for (const auto& value : list(key)) ids.push_back(as_number(value, key, UINT32_MAX));
    return ids;
  }

  /// A JSON object, as a game's value.
  Value table(const char* key, std::size_t max_bytes) const {
    if (!at(key).is_object()) throw Refused(400, fmt::format("'{}' must be an object", key));
    try {
      Value table = value::from_json(at(key));
      if (table.bytes.size() <= max_bytes) return table;
    } catch (const BadValue& error) {
      throw Refused(400, fmt::format("'{}': {}", key, error.what()));
    }
    throw Refused(400, fmt::format("'{}' may take {} bytes", key, max_bytes));
  }

 private:
  const nlohmann::json& at(const char* key) const {
    if (!has(key)) throw Refused(400, fmt::format("'{}' is missing", key));
    return json_[key];
  }

  const nlohmann::json& list(const char* key) const {
    constexpr std::size_t longest = 1000;
    if (at(key).is_array() && at(key).size() <= longest) return at(key);
    throw Refused(400, fmt::format("'{}' must be a list of at most {}", key, longest));
  }

  static std::string as_text(const nlohmann::json& value, const char* key, std::size_t max_bytes) {
    return plain_line(value.is_string() ? value.get<std::string>() : "", max_bytes, key);
  }

  static std::int64_t as_number(const nlohmann::json& value, const char* key, std::int64_t most) {
    if (value.is_number_unsigned() && value >= 1 && value <= most) return value;
    throw Refused(400, fmt::format("'{}' takes whole numbers from 1 to {}", key, most));
  }

  nlohmann::json json_;
};

}  // namespace troupe::admin
