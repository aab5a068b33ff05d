#include "net/login_token.hpp"

#include <fmt/format.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <jwt/jwt.hpp>
#include <list>

#include "net/secrets.hpp"
#include "net/sign_in/claims.hpp"
#include "net/sign_in/key_cache.hpp"

namespace troupe::net {
namespace {

bool is_pem(const std::string& key) {
  return key.find("-----BEGIN") != std::string::npos;
}

bool is_signed_with_secret(const Jwt& token, const std::string& secret) {
  if (token.algorithm != "HS256") return false;
  std::array<std::uint8_t, 32> mac{};
  const ByteSpan text = bytes_of(token.signed_part);
  return HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), text.data(),
              text.size(), mac.data(), nullptr) != nullptr &&
         is_same_secret(text_of(token.signature), text_of(mac));
}

/// Checks and reads the claims that both sorts of token have. The signature must have been checked.
TokenCheck accept_claims(const Jwt& token, const std::string& name_claim) {
  check_times(token.claims, std::chrono::system_clock::now());
  TokenCheck check;
  check.account = subject_of(token.claims);
  check.display_name = display_name_of(token.claims, name_claim);
  return check;
}

TokenCheck check_with_issuer(const Jwt& token, KeyCache& keys) {
  using enum TokenCheck::Result;
  const Issuer& issuer = keys.issuer();
  if (token.algorithm != "RS256" && token.algorithm != "ES256") {
    throw BadToken(fmt::format("the token's algorithm is {}, and {} must use RS256 or ES256",
                               quoted_claim(token.algorithm), issuer.label));
  }
  const KeyCache::Lookup found = keys.find(token);
  if (found.is_fetching || found.has_failed) {
    return {found.is_fetching ? keys_pending : keys_unavailable,
            fmt::format("the server cannot fetch the keys of {} now", issuer.label)};
  }
  // Fetches for unknown key ids are rate-limited, and anyone can use up that allowance. A token
  // that is newer than the last fetch may have a real new key, so its client is told to try again.
  if (!found.key && is_issued_after(token.claims, found.fetched_at)) {
    return {keys_unavailable,
            fmt::format("the token's kid is {}, and the server has yet to ask {} for it",
                        quoted_claim(token.key_id), issuer.label)};
  }
  if (!found.key) {
    throw BadToken(fmt::format("the token's kid is {}, and {} has no such key for {}",
                               quoted_claim(token.key_id), issuer.label, token.algorithm));
  }
  if (!found.key->has_signed(token)) {
    throw BadToken(fmt::format("the token's signature is not that of {}", issuer.label));
  }
  check_audience(token.claims, issuer);
  TokenCheck check = accept_claims(token, issuer.name_claim);
  check.account = account_of_subject(issuer.label, check.account);
  check.issuer = issuer.id();
  return check;
}

}  // namespace

std::string make_login_token(const std::string& account, std::chrono::seconds lifetime,
                             const std::string& key) {
  jwt::jwt_object token{jwt::params::algorithm(is_pem(key) ? "ES256" : "HS256"),
                        jwt::params::secret(key)};
  token.add_claim("sub", account).add_claim("exp", std::chrono::system_clock::now() + lifetime);
  std::error_code error;
  std::string signed_token = token.signature(error);
  if (error) throw std::runtime_error("that key cannot sign: ES256 needs a private P-256 key");
  return signed_token;
}

std::string read_login_key(const std::filesystem::path& file) {
  std::string key = read_secret(file);
  // Sign-in services publish their keys as certificates, and sign other games' tokens with them.
  if (key.find("-----BEGIN CERTIFICATE") != std::string::npos) {
    throw std::runtime_error(file.string() +
                             " is a certificate. A login key checks no issuer and no audience, so "
                             "give a sign-in service's keys in --issuers");
  }
  if (is_pem(key) && !PublicKey::from_pem(key)) {
    throw std::runtime_error(
        file.string() + " is not the public half of a P-256 key, or of an RSA key of 2048 bits");
  }
  return key;
}

struct TokenVerifier::Keys {
  // Each key has one algorithm, whatever the token says. Otherwise an attacker could use the text
  // of a public key as an HS256 secret.
  bool has_login_key_signed(const Jwt& token) const {
    return std::ranges::any_of(
               secrets, [&](const auto& secret) { return is_signed_with_secret(token, secret); }) ||
           std::ranges::any_of(public_keys, [&](const auto& key) { return key.has_signed(token); });
  }

  // The game's own tokens may have any `iss`, so the login keys are tried first.
  TokenCheck check(const Jwt& token) {
    if (has_login_key_signed(token)) return accept_claims(token, name_claim);
    const std::string_view iss = string_at(token.claims, "iss");
    const std::string_view tenant = tenant_of(token.claims);
    bool is_known_iss = false;
    for (KeyCache& keys : issuers) {
      const Issuer& issuer = keys.issuer();
      if (issuer.iss != iss && std::ranges::count(issuer.aliases, iss) == 0) continue;
      if (issuer.tenant == tenant) return check_with_issuer(token, keys);
      is_known_iss = true;
    }
    if (is_known_iss) {
      throw BadToken(
          fmt::format("the token's tenant is {}, which is not this game's", quoted_claim(tenant)));
    }
    const std::string no_login_key = fmt::format(
        "no login key has signed the token, whose algorithm is {}", quoted_claim(token.algorithm));
    if (iss.empty()) throw BadToken(no_login_key);
    throw BadToken(fmt::format("the token's issuer {} is unknown here, and {}", quoted_claim(iss),
                               no_login_key));
  }

  std::vector<std::string> secrets;
  std::vector<PublicKey> public_keys;
  std::string name_claim;
  std::list<KeyCache> issuers;
};

TokenVerifier::TokenVerifier(const SignInSettings& settings,
                             const std::function<void()>& on_failed_fetch)
    : keys_(std::make_unique<Keys>()) {
  for (const std::string& key : settings.login_keys) {
    if (!is_pem(key)) {
      keys_->secrets.push_back(key);
    } else if (auto parsed = PublicKey::from_pem(key)) {
      keys_->public_keys.push_back(std::move(*parsed));
    }
  }
  keys_->name_claim = settings.name_claim;
  for (const Issuer& issuer : settings.issuers)
    keys_->issuers.emplace_back(issuer, on_failed_fetch);
}

TokenVerifier::~TokenVerifier() = default;

TokenCheck TokenVerifier::check(const std::string& token) {
  try {
    return keys_->check(Jwt(token));
  } catch (const BadToken& error) {
    return {TokenCheck::Result::refused, error.what()};
  }
}

std::uint64_t TokenVerifier::finished_fetches() const {
  std::uint64_t count = 0;
  for (const KeyCache& keys : keys_->issuers) count += keys.finished_fetches();
  return count;
}

const Issuer* TokenVerifier::issuer_of_account(std::string_view name) const {
  for (const KeyCache& keys : keys_->issuers) {
    if (name.starts_with(keys.issuer().label + ':')) return &keys.issuer();
  }
  return nullptr;
}

}  // namespace troupe::net
