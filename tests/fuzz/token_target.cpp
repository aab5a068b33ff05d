#include <jwt/base64.hpp>
#include <ranges>

#include "core/text.hpp"
#include "fuzz/targets.hpp"
#include "net/login_token.hpp"
#include "net/sign_in/claims.hpp"
#include "net/sign_in/key_set.hpp"

namespace troupe::fuzz {
namespace {

/// The public half of a key whose private half nobody has.
constexpr const char* public_key = R"(-----BEGIN PUBLIC KEY-----
MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE9XQzi8W8fdywPN8IOrcSLV7R9l3O
y/5KdzIDBUwHUUlj5BHKcMdBhZ/TnQMp70UI2C4O+5BTy9GDDoe45Tcnig==
-----END PUBLIC KEY-----
)";

/// An input's first byte says what the rest of it is.
enum class TokenInput : std::uint8_t { token, lines_of_a_token, key_set, count };

/// Nobody has the private halves of these either.
std::string seed_key_set() {
  const nlohmann::json rsa{
      {"kid", "k"}, {"kty", "RSA"}, {"e", "AQAB"}, {"n", std::string(341, 'z') + 'w'}};
  const nlohmann::json p256{{"kid", "k"},
                            {"kty", "EC"},
                            {"crv", "P-256"},
                            {"x", "oEw_nV_0MOAEayOHd2j63HkznWqA5Y1LaS4yZoP7Wtk"},
                            {"y", "KD4b4BHgIYtARuvjY7h_-zoVMBvE5P2frSHGje-knPo"}};
  return nlohmann::json{{"keys", nlohmann::json::array({rsa, p256})}}.dump();
}

std::string token_lines(const std::string& algorithm) {
  return R"({"alg":")" + algorithm + R"(","typ":"JWT","kid":"k"})" + '\n' +
         R"({"sub":"ann","exp":99999999999,"nbf":1,"iss":"i","aud":["a","game"],)" +
         R"("user":{"name":" Zo\u00eb\u202e\n\ud83d\ude00"}})" + '\n' +
         std::string(algorithm == "RS256" ? 256 : 64, 's');
}

std::string encoded_token(std::string_view lines) {
  std::string token;
  for (const auto line : std::views::split(lines, '\n')) {
    std::string part = jwt::base64_encode(line.data(), line.size());
    part.resize(jwt::base64_uri_encode(part.data(), part.size()));
    token += (token.empty() ? "" : ".") + part;
  }
  return token;
}

void require_of_token(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(fault);
}

bool has_any_key_signed(const net::KeySet& keys, const net::Jwt& token) {
  const net::PublicKey* key = keys.find(token);
  return key != nullptr && key->has_signed(token);
}

// A fuzzer cannot sign, so the claims are read as if it had.
void run_issuer_token(const net::Jwt& token) {
  static const net::KeySet keys(seed_key_set());
  require_of_token(!has_any_key_signed(keys, token), "a key set took a forged signature");
  const std::string name = net::display_name_of(token.claims, "user.name");
  require_of_token(name.empty() || is_plain_line(name, max_name_bytes), "a bad display name");
  const std::string account = net::account_of_subject("issuer", net::subject_of(token.claims));
  require_of_token(is_plain_line(account, max_name_bytes), "a bad account name");
  net::check_audience(token.claims, {.audiences = {"game"}});
  net::check_times(token.claims, std::chrono::system_clock::from_time_t(1'800'000'000));
}

void run_token_text(const std::string& text) {
  static net::TokenVerifier tokens({.login_keys = {std::string(32, 'k'), public_key}});
  const net::TokenCheck check = tokens.check(text);
  require_of_token(check.result == net::TokenCheck::Result::refused, "a forged token passed");
  require_of_token(is_plain_line(check.cause, 1000), "a refusal is not one line");
  try {
    run_issuer_token(net::Jwt(text));
  } catch (const net::BadToken&) {
    return;
  }
}

void run_key_set(std::string_view text) {
  std::optional<net::KeySet> keys;
  try {
    keys.emplace(text);
  } catch (const std::runtime_error&) {
    return;
  }
  for (const char* algorithm : {"RS256", "ES256"}) {
    const std::string token = encoded_token(token_lines(algorithm));
    require_of_token(!has_any_key_signed(*keys, net::Jwt(token)), "a key signed by chance");
  }
}

void run_token(ByteSpan input) {
  if (input.empty()) return;
  const std::string_view text = text_of(input.subspan(1));
  const auto kind = static_cast<TokenInput>(input[0] % static_cast<int>(TokenInput::count));
  if (kind == TokenInput::key_set) return run_key_set(text);
  run_token_text(kind == TokenInput::token ? std::string(text) : encoded_token(text));
}

std::vector<Bytes> token_seeds() {
  std::vector<Bytes> seeds;
  const auto add = [&](TokenInput kind, const std::string& text) {
    seeds.push_back(seed_of(static_cast<std::size_t>(kind), bytes_of(text)));
  };
  for (const char* algorithm : {"HS256", "ES256", "RS256", "none"}) {
    add(TokenInput::lines_of_a_token, token_lines(algorithm));
    add(TokenInput::token, encoded_token(token_lines(algorithm)));
  }
  add(TokenInput::key_set, seed_key_set());
  add(TokenInput::key_set, nlohmann::json{{"k", public_key}}.dump());
  return seeds;
}

}  // namespace

Target token_target() {
  return {"token", token_seeds, run_token};
}

}  // namespace troupe::fuzz
