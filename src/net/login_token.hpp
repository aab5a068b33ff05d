#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "net/sign_in_settings.hpp"

/// Login tokens are JWTs, of two sorts. The game's own backend signs a token with a login key, and
/// its subject is then the account's name. Or an issuer (a sign-in service) signs it, and the
/// account's name is made from the issuer's label and the subject.
namespace troupe::net {

/// Signs a token for the account. A private P-256 key in PEM form signs with ES256. Any other key
/// is used as a secret for HS256.
std::string make_login_token(const std::string& account, std::chrono::seconds lifetime,
                             const std::string& key);

/// Reads a secret or a public key. Throws if the file holds nothing that can verify a token.
std::string read_login_key(const std::filesystem::path& file);

/// The result of checking one token.
struct TokenCheck {
  enum class Result : std::uint8_t {
    passed,
    refused,
    keys_pending,      ///< Check again once TokenVerifier::finished_fetches() has changed.
    keys_unavailable,  ///< Its issuer's keys cannot be fetched now.
  };

  Result result{};
  std::string cause;  ///< Why it has not passed. The client is told this.
  std::string account;
  std::string issuer;  ///< Issuer::id(), or empty if a login key has signed it.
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

  /// How many fetches of key sets have ended, whether they succeeded or failed.
  std::uint64_t finished_fetches() const;

  /// The issuer whose label begins this account name, or null if there is none.
  const Issuer* issuer_of_account(std::string_view name) const;

 private:
  struct Keys;
  std::unique_ptr<Keys> keys_;
};

}  // namespace troupe::net
