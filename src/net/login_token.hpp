#pragma once

#include <chrono>
#include <optional>
#include <string>

/// Login tokens: JWTs signed with HS256, whose subject is an account's name.
namespace troupe::net {

std::string make_login_token(const std::string& account, std::chrono::seconds life,
                             const std::string& key);

/// None unless `key` signed the token, and it has an expiry that is still to come.
std::optional<std::string> account_of_token(const std::string& token, const std::string& key);

}  // namespace troupe::net
