#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "admin/endpoint.hpp"
#include "core/text.hpp"
#include "troupe/value.hpp"

/// Reading a request's JSON body. Everything here throws ApiError for input that is wrong.
namespace troupe::admin {

/// The limit for an idempotency key, which lets a backend repeat a request safely.
inline constexpr std::size_t max_key_bytes = 200;

/// Refuses a body that is not JSON, is too long, or is nested too deeply.
nlohmann::json parse_body(const ApiRequest& request, std::size_t max_bytes = 256 << 10);

/// Converts JSON to a game's value of at most `max_bytes`. `what` names it in an error.
Value as_value(const nlohmann::json& json, std::string_view what, std::size_t max_bytes);

/// The same, but the JSON must be an object or a list.
Value as_table(const nlohmann::json& json, std::string_view what, std::size_t max_bytes);

/// A body that is a JSON object with known keys. An error names the key that is missing or wrong.
class JsonBody {
 public:
  JsonBody(const ApiRequest& request, std::initializer_list<std::string_view> known_keys);

  /// A key whose value is null counts as absent.
  bool has(const char* key) const;

  std::string text(const char* key, std::size_t max_bytes = max_name_bytes) const;
  std::vector<std::string> texts(const char* key, std::size_t max_bytes = max_name_bytes) const;

  /// An object that has a list of texts under each player's name.
  std::map<std::string, std::vector<std::string>> texts_by_name(const char* key,
                                                                std::size_t max_bytes) const;

  /// A whole number from 1 to `max`.
  std::int64_t number(const char* key, std::int64_t max) const;
  std::vector<std::uint32_t> ids(const char* key) const;

  /// A room's id, as a number or in digits, or a service's address.
  std::string address(const char* key) const;

  /// A JSON object, as a game's value.
  Value table(const char* key, std::size_t max_bytes) const;

  /// A game's message, from the keys `name` and `message`.
  room::Message message() const;

 private:
  const nlohmann::json& at(const char* key) const;
  const nlohmann::json& object(const char* key) const;

  nlohmann::json json_;
};

}  // namespace troupe::admin
