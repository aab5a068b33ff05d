#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>

#include "troupe/core.hpp"

namespace troupe {

/// A game's own data, as MessagePack: nil, a boolean, a number, a string, a list, or a map with
/// string or integer keys. No bytes stand for nil.
struct Value {
  Bytes bytes;

  bool is_nil() const { return bytes.empty(); }

  friend bool operator==(const Value&, const Value&) = default;
};

/// What is wrong with a value, in words for its author.
class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace value {

/// How many lists and maps may lie within each other.
inline constexpr int max_depth = 32;

/// Whole numbers beyond this lose digits in JavaScript, so they are never sent to a client.
inline constexpr std::int64_t max_safe_integer = std::int64_t{1} << 53;

/// Throws BadValue unless the bytes are empty or exactly one value that a stranger may send: at
/// most 16 deep, with finite numbers, safe integers, UTF-8 text, string keys that are not
/// repeated, and no other MessagePack type. No choice of bytes makes it slow.
void check_untrusted(ByteSpan bytes);

/// For operators, the backend and C++ kinds; from_json() gives the value back. An integer key 7 is
/// "[7]", and a key that begins with "[" gets a second one. Infinity is {"[float]": "inf"}, and
/// text that is not UTF-8 is {"[hex]": "ff"}, or "[hex ff]" as a key. Both throw BadValue.
nlohmann::json to_json(const Value& value);
Value from_json(const nlohmann::json& json);

/// As a client reads it: every key of a map is a string.
nlohmann::json to_client_json(ByteSpan bytes);

}  // namespace value
}  // namespace troupe
