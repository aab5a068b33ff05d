#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "net/sign_in_settings.hpp"

/// Login tokens are JWTs. The game's own backend signs them with a login key, and their subject is
/// then an account's name. Or an issuer signs them, and the name is made from the subject.
namespace troupe::net {

/// A private P-256 key in PEM form signs with ES256. Any other key is a secret for HS256.
std::string make_login_token(const std::string& account, std::chrono::seconds life,
                             const std::string& key);

/// Throws if the file holds nothing that can verify a token.
std::string read_login_key(const std::filesystem::path& file);

struct TokenCheck {
  enum class Result : std::uint8_t {
    passed,
    refused,
    keys_pending,      ///< Check it again once TokenVerifier::fetches() has changed.
    keys_unavailable,  ///< Its issuer's keys cannot be fetched now.
  };

  Result result{};
  std::string cause;  ///< Why it has not passed, for the client.
  std::string account;
  std::string issuer;  ///< Empty for a login key.
  std::string display_name;
};

/// Checks tokens, and never waits for the network. Each issuer has a thread that fetches its keys.
class TokenVerifier {
 public:
  /// `on_failed_fetch` is called on those threads.
  explicit TokenVerifier(
      const SignInSettings& settings, const std::function<void()>& on_failed_fetch = [] {});
  ~TokenVerifier();

  TokenCheck check(const std::string& token);

  /// How many fetches of key sets have ended, well or not.
  std::uint64_t finished_fetches() const;

  /// The issuer whose label begins this name, or null.
  const Issuer* issuer_of_account(std::string_view name) const;

 private:
  struct Keys;
  std::unique_ptr<Keys> keys_;
};

}  // namespace troupe::net
