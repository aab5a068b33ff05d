#include "net/login_token.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <jwt/jwt.hpp>

#include "net/secrets.hpp"

namespace troupe::net {
namespace {

bool is_pem(const std::string& key) {
  return key.find("-----BEGIN") != std::string::npos;
}

// The key decides the algorithm, and never the token: a public key must not pass for a secret.
const char* algorithm_for(const std::string& key) {
  return is_pem(key) ? "ES256" : "HS256";
}

// The library reads out of bounds on anything but three parts in URL-safe Base64.
bool has_a_tokens_shape(const std::string& token) {
  const auto fits = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '.' || byte == '-' || byte == '_';
  };
  const bool has_empty_part = ('.' + token + '.').find("..") != std::string::npos;
  return std::ranges::count(token, '.') == 2 && !has_empty_part && std::ranges::all_of(token, fits);
}

// The library's own comparison takes longer the more of a forged signature is right.
bool is_signed_with_secret(const std::string& token, const std::string& secret) {
  const std::size_t dot = token.rfind('.');
  const std::string mac = jwt::HMACSign<jwt::algo::HS256>::sign(secret, token.substr(0, dot)).first;
  std::string signature = jwt::base64_encode(mac.data(), mac.size());
  signature.resize(jwt::base64_uri_encode(signature.data(), signature.size()));
  return is_same_secret(token.substr(dot + 1), signature);
}

// The library turns these into unsigned numbers unchecked, and before it looks at the signature.
bool has_sound_times(const nlohmann::json& claims) {
  constexpr std::int64_t latest = std::int64_t{1} << 53;
  const auto is_sound = [&](const char* name) {
    if (!claims.contains(name)) return true;
    return claims[name].is_number() && claims[name].get<double>() >= 0 &&
           claims[name].get<double>() <= latest;
  };
  return claims.contains("exp") && is_sound("exp") && is_sound("nbf") && is_sound("iat");
}

}  // namespace

std::string make_login_token(const std::string& account, std::chrono::seconds life,
                             const std::string& key) {
  jwt::jwt_object token{jwt::params::algorithm(algorithm_for(key)), jwt::params::secret(key)};
  token.add_claim("sub", account).add_claim("exp", std::chrono::system_clock::now() + life);
  std::error_code error;
  std::string signed_token = token.signature(error);
  if (error) throw std::runtime_error("that key cannot sign: ES256 needs a private P-256 key");
  return signed_token;
}

std::string read_login_key(const std::filesystem::path& file) {
  std::string key = read_secret(file);
  if (!is_pem(key)) return key;
  const std::shared_ptr<BIO> text(BIO_new_mem_buf(key.c_str(), -1), BIO_free);
  const std::shared_ptr<EVP_PKEY> parsed(PEM_read_bio_PUBKEY(text.get(), nullptr, nullptr, nullptr),
                                         EVP_PKEY_free);
  if (!parsed || EVP_PKEY_is_a(parsed.get(), "EC") != 1 || EVP_PKEY_get_bits(parsed.get()) != 256) {
    throw std::runtime_error(file.string() + " is not the public half of a P-256 key");
  }
  return key;
}

std::optional<std::string> account_of_token(const std::string& token,
                                            std::span<const std::string> keys) {
  if (!has_a_tokens_shape(token)) return std::nullopt;
  for (const std::string& key : keys) {
    if (!is_pem(key) && !is_signed_with_secret(token, key)) continue;
    try {
      const auto algorithm = jwt::params::algorithms({algorithm_for(key)});
      const auto unverified = jwt::decode(token, algorithm, jwt::params::verify(false));
      if (!has_sound_times(unverified.payload().create_json_obj())) return std::nullopt;
      const auto verified = jwt::decode(token, algorithm, jwt::params::secret(key));
      return verified.payload().create_json_obj().at("sub").get<std::string>();
    } catch (const std::exception&) {
      ERR_clear_error();
    }
  }
  return std::nullopt;
}

}  // namespace troupe::net
