#pragma once

#include <vector>

#include "net/sign_in/public_key.hpp"

namespace troupe::net {

/// An issuer's public keys, each with its id.
class KeySet {
 public:
  KeySet() = default;

  /// Parses a JWK Set, or an object of PEM certificates by id, which Firebase also publishes. Keys
  /// that are for neither RS256 nor ES256 are left out. Throws if the text has neither form.
  explicit KeySet(std::string_view text);

  bool empty() const { return keys_.empty(); }

  /// The key that the token names, or null. A token without a key id matches only if the set has
  /// exactly one key for its algorithm.
  const PublicKey* find(const Jwt& token) const;

 private:
  struct Entry {
    std::string id;
    PublicKey key;
  };

  void add(std::string_view id, std::optional<PublicKey> key);

  std::vector<Entry> keys_;
};

}  // namespace troupe::net
