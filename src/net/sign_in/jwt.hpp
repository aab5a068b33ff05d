#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "troupe/core.hpp"

namespace troupe::net {

/// A token is refused. The text names the cause, and is sent to the client.
struct BadToken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A parsed JWT. Trust nothing in it until its signature has been checked. Its JSON can be nested
/// very deeply, so never copy or print that: both recurse, and could overflow the stack.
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

/// Returns nothing unless the text is URL-safe Base64 without padding.
std::optional<Bytes> from_base64url(std::string_view text);

/// The string under that key. It is empty if `object` is not an object or has no such string.
std::string_view string_at(const nlohmann::json& object, const char* key);

/// Quotes text from a token so that it is safe to show in a BadToken.
std::string quoted_claim(std::string_view text);

}  // namespace troupe::net
