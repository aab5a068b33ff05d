#include "net/login_token.hpp"

#include <jwt/jwt.hpp>

namespace troupe::net {

std::string make_login_token(const std::string& account, std::chrono::seconds life,
                             const std::string& key) {
  jwt::jwt_object token{jwt::params::algorithm("HS256"), jwt::params::secret(key)};
  token.add_claim("sub", account).add_claim("exp", std::chrono::system_clock::now() + life);
  return token.signature();
}

std::optional<std::string> account_of_token(const std::string& token, const std::string& key) {
  try {
    const auto claims =
        jwt::decode(token, jwt::params::algorithms({"HS256"}), jwt::params::secret(key));
    if (!claims.has_claim("exp") || !claims.has_claim("sub")) return std::nullopt;
    return claims.payload().get_claim_value<std::string>("sub");
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace troupe::net
