#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "admin/endpoint.hpp"
#include "core/text.hpp"
#include "troupe/value.hpp"

namespace troupe::admin {

/// Of the key that lets a backend repeat a request.
inline constexpr std::size_t longest_key = 200;

/// Refuses a body that is no JSON, or is too long or too deep to be worth reading.
nlohmann::json parse_body(const ApiCall& call, std::size_t max_bytes = 256 << 10);

/// The game's value that the JSON spells. `what` names it in a refusal.
Value as_value(const nlohmann::json& json, std::string_view what, std::size_t max_bytes);

/// The same for an object or a list.
Value as_table(const nlohmann::json& json, std::string_view what, std::size_t max_bytes);

/// A request's JSON object. Whatever is wrong with it is refused by the key's name.
class JsonBody {
 public:
  JsonBody(const ApiCall& call, std::initializer_list<std::string_view> keys)
      : json_(parse_body(call)) {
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
    return as_texts(at(key), key, max_bytes);
  }

  /// An object with a list of texts under each of its names.
  std::map<std::string, std::vector<std::string>> texts_by_name(const char* key,
                                                                std::size_t max_bytes) const {
    std::map<std::string, std::vector<std::string>> lists;
    for (const auto& entry : object(key).items()) {
      const std::string name = plain_line(entry.key(), max_name_bytes, "a player's name");
      lists[name] = as_texts(entry.value(), name.c_str(), max_bytes);
    }
    return lists;
  }

  /// A room's id, as a number or in digits, or a service's address.
  std::string address(const char* key) const {
    return at(key).is_number_unsigned() ? at(key).dump() : text(key, room::limit::address_bytes);
  }

  std::vector<std::uint32_t> ids(const char* key) const {
    std::vector<std::uint32_t> ids;
    for (const auto& value : as_list(at(key), key))
      ids.push_back(as_number(value, key, UINT32_MAX));
    return ids;
  }

  /// A JSON object, as a game's value.
  Value table(const char* key, std::size_t max_bytes) const {
    return as_value(object(key), fmt::format("'{}'", key), max_bytes);
  }

  /// A game's message, from the keys `name` and `message`.
  room::Message message() const {
    room::Message message{text("name", room::limit::name_bytes)};
    if (has("message"))
      message.value = as_value(at("message"), "'message'", room::limit::message_bytes);
    return message;
  }

 private:
  const nlohmann::json& at(const char* key) const {
    if (!has(key)) throw Refused(400, fmt::format("'{}' is missing", key));
    return json_[key];
  }

  const nlohmann::json& object(const char* key) const {
    if (!at(key).is_object()) throw Refused(400, fmt::format("'{}' must be an object", key));
    return at(key);
  }

  static const nlohmann::json::array_t& as_list(const nlohmann::json& value, const char* key) {
    constexpr std::size_t longest = 1000;
    if (value.is_array() && value.size() <= longest)
      return value.get_ref<const nlohmann::json::array_t&>();
    throw Refused(400, fmt::format("'{}' must be a list of at most {}", key, longest));
  }

  static std::vector<std::string> as_texts(const nlohmann::json& value, const char* key,
                                           std::size_t max_bytes) {
    std::vector<std::string> texts;
    for (const auto& each : as_list(value, key)) texts.push_back(as_text(each, key, max_bytes));
    return texts;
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
