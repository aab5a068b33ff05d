#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "troupe/core.hpp"

namespace troupe::net {

/// Its text names the cause, and goes to the client.
struct BadToken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A signed JWT, taken apart. Nothing in it may be believed until its signature has been checked.
/// Its JSON can be nested very deeply, so never copy or print it: both recurse.
struct Jwt {
  /// Throws BadToken. The text must outlive this object.
  explicit Jwt(std::string_view text);

  nlohmann::json header;
  nlohmann::json claims;
  std::string algorithm;
  std::string key_id;  ///< Empty if the token names no key.
  std::string_view signed_part;
  Bytes signature;
};

/// None unless the text is URL-safe Base64 without padding.
std::optional<Bytes> from_base64url(std::string_view text);

/// Empty unless this is an object with a string under that key.
std::string_view string_at(const nlohmann::json& object, const char* key);

/// A token's own text, made fit for the text of a BadToken.
std::string quoted_claim(std::string_view text);

}  // namespace troupe::net
