#pragma once

#include <memory>
#include <optional>
#include <string>

#include "net/sign_in/jwt.hpp"

struct evp_pkey_st;

namespace troupe::net {

/// A P-256 key for ES256, or an RSA key of 2,048 to 8,192 bits for RS256. It is parsed once,
/// because that takes several times as long as checking a signature.
class PublicKey {
 public:
  /// Parses a public key or a certificate. Returns nothing for any other kind of key.
  static std::optional<PublicKey> from_pem(const std::string& pem);

  /// The same for a JWK. A key that is meant for another algorithm, or for encryption, gives
  /// nothing too.
  static std::optional<PublicKey> from_jwk(const nlohmann::json& jwk);

  std::string_view algorithm() const { return is_rsa_ ? "RS256" : "ES256"; }

  /// Checks the token's signature. The key decides the algorithm, so a token that names another one
  /// fails.
  bool has_signed(const Jwt& token) const;

 private:
  /// Takes ownership of the key, which may be null.
  static std::optional<PublicKey> adopt(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
  bool is_rsa_ = false;
};

}  // namespace troupe::net
