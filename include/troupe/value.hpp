#pragma once

// Free-form data that a game defines, such as a script's message or a player's stored data.

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>

#include "troupe/core.hpp"

namespace troupe {

/// A game's own data, encoded as MessagePack. It is nil, a boolean, a number, a string, a list, or
/// a map with string or integer keys. Use value::from_json() and value::to_json() to work with it.
struct Value {
  Bytes bytes;  ///< Empty for nil.

  bool is_nil() const { return bytes.empty(); }

  friend bool operator==(const Value&, const Value&) = default;
};

/// Thrown when a value is malformed or past a limit. what() is written for the game's developer.
class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace value {

/// How deeply lists and maps may be nested.
inline constexpr int max_depth = 32;

/// Larger integers lose digits in JavaScript, so they are never sent to a client.
inline constexpr std::int64_t max_safe_integer = std::int64_t{1} << 53;

/// Convert between a value and JSON without losing anything. Both throw BadValue. What JSON cannot
/// express is written in brackets:
///
///     the integer key 7                  "[7]"
///     a string key that begins with [    a second [ before it
///     infinity                           {"[float]": "inf"}
///     a string that is not UTF-8         {"[hex]": "ff"}, or "[hex ff]" as a key
nlohmann::json to_json(const Value& value);
Value from_json(const nlohmann::json& json);

/// Converts a value's bytes as the client SDKs do, so an integer key becomes a string of its
/// digits. Throws BadValue.
nlohmann::json to_client_json(ByteSpan bytes);

}  // namespace value
}  // namespace troupe
