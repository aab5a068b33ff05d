#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

/// Login tokens: JWTs whose subject is an account's name. A key in PEM form is for ES256: the
/// private one signs and the public one verifies. Any other key is a secret for HS256.
namespace troupe::net {

std::string make_login_token(const std::string& account, std::chrono::seconds life,
                             const std::string& key);

/// Throws if the file holds nothing that can verify a token.
std::string read_login_key(const std::filesystem::path& file);

/// None unless one of the keys signed the token, and it has an expiry that is still to come.
std::optional<std::string> account_of_token(const std::string& token,
                                            std::span<const std::string> keys);

}  // namespace troupe::net
