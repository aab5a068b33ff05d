#include "net/sign_in/jwt.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>

#include "core/text.hpp"

namespace troupe::net {
namespace {

Bytes decoded_part(std::string_view text, const char* part) {
  auto bytes = from_base64url(text);
  if (!bytes) throw BadToken(fmt::format("the token's {} is not URL-safe Base64", part));
  return std::move(*bytes);
}

nlohmann::json parsed_part(std::string_view text, const char* part) {
  auto json = nlohmann::json::parse(decoded_part(text, part), nullptr, false);
  if (!json.is_object()) throw BadToken(fmt::format("the token's {} is not a JSON object", part));
  return json;
}

}  // namespace

Jwt::Jwt(std::string_view text) {
  if (std::ranges::count(text, '.') != 2) {
    throw BadToken("the token is not a signed JWT, which has three parts");
  }
  const std::size_t first_dot = text.find('.');
  signed_part = text.substr(0, text.rfind('.'));
  header = parsed_part(text.substr(0, first_dot), "header");
  claims = parsed_part(signed_part.substr(first_dot + 1), "payload");
  signature = decoded_part(text.substr(signed_part.size() + 1), "signature");
  algorithm = string_at(header, "alg");
  key_id = string_at(header, "kid");
  // `crit` lists extensions that a reader must understand, and this reader knows none.
  if (header.contains("crit")) {
    throw BadToken("the token's header has a crit, and this server knows no extensions");
  }
}

std::optional<Bytes> from_base64url(std::string_view text) {
  Bytes bytes(text.size() + 1);
  std::size_t size = 0;
  // libsodium mistakes some bytes above 127 for Base64 digits.
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 128; });
  if (!is_ascii ||
      sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, sodium_base64_VARIANT_URLSAFE_NO_PADDING) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

std::string_view string_at(const nlohmann::json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) return "";
  return found->get_ref<const std::string&>();
}

std::string quoted_claim(std::string_view text) {
  constexpr std::size_t max_bytes = 200;
  if (text.empty()) return "(none)";
  return is_plain_line(text, max_bytes) ? fmt::format("'{}'", text) : "(unprintable)";
}

}  // namespace troupe::net
