#include "net/sign_in/claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <span>

#include "core/crypto.hpp"
#include "core/text.hpp"

namespace troupe::net {
namespace {

namespace utf = boost::locale::utf;

// A time from here on must be in milliseconds. As seconds it is 30,000 years away, and as
// milliseconds it was in 2001.
constexpr double min_time_in_ms = 1e12;

std::optional<std::int64_t> time_claim(const nlohmann::json& claims, const char* name) {
  const auto found = claims.find(name);
  if (found == claims.end()) return std::nullopt;
  if (!found->is_number() || found->get<double>() < 0) {
    throw BadToken(fmt::format("the token's {} is not a time in seconds", name));
  }
  if (found->get<double>() >= min_time_in_ms) {
    throw BadToken(fmt::format("the token's {} must be in seconds, not milliseconds", name));
  }
  return found->get<std::int64_t>();
}

std::vector<std::string_view> audiences_of(const nlohmann::json& claims) {
  const auto found = claims.find("aud");
  // Cognito's access tokens have no `aud`, and name their application in `client_id`.
  if (found == claims.end() && string_at(claims, "token_use") == "access") {
    return {string_at(claims, "client_id")};
  }
  if (found == claims.end() || !found->is_array()) return {string_at(claims, "aud")};
  std::vector<std::string_view> all;
  for (const auto& entry : *found) {
    if (entry.is_string()) all.emplace_back(entry.get_ref<const std::string&>());
  }
  return all;
}

// Auth0's custom claims are URLs, so a path with dots is first tried as a single name.
std::string_view string_at_path(const nlohmann::json& claims, std::string path) {
  const nlohmann::json* object = &claims;
  while (!object->contains(path)) {
    const std::size_t dot = path.find('.');
    const auto inner = object->find(path.substr(0, dot));
    if (inner == object->end()) return {};
    object = &*inner;
    path.erase(0, dot + 1);
  }
  return string_at(*object, path.c_str());
}

struct CharacterRange {
  utf::code_point first = 0;
  utf::code_point last = 0;
};

/// Spaces, line breaks and control characters.
constexpr auto blank_characters = std::to_array<CharacterRange>({{0, 0x20},
                                                                 {0x7f, 0xa0},
                                                                 {0x1680, 0x1680},
                                                                 {0x2000, 0x200a},
                                                                 {0x2028, 0x2029},
                                                                 {0x202f, 0x202f},
                                                                 {0x205f, 0x205f},
                                                                 {0x2800, 0x2800},
                                                                 {0x3000, 0x3000},
                                                                 {0x1d159, 0x1d159}});

/// Characters that are invisible, or that change the direction of the text around them.
constexpr auto hidden_characters = std::to_array<CharacterRange>({{0xad, 0xad},
                                                                  {0x34f, 0x34f},
                                                                  {0x61c, 0x61c},
                                                                  {0x115f, 0x1160},
                                                                  {0x17b4, 0x17b5},
                                                                  {0x180e, 0x180e},
                                                                  {0x200b, 0x200b},
                                                                  {0x200e, 0x200f},
                                                                  {0x202a, 0x202e},
                                                                  {0x2060, 0x206f},
                                                                  {0x3164, 0x3164},
                                                                  {0xfeff, 0xfeff},
                                                                  {0xffa0, 0xffa0},
                                                                  {0xfff9, 0xfffc},
                                                                  {0x1bca0, 0x1bca3},
                                                                  {0x1d173, 0x1d17a},
                                                                  {0xe0000, 0xe007f}});

/// Emoji and some scripts need these, but only after another character.
constexpr auto joining_characters = std::to_array<CharacterRange>(
    {{0x180b, 0x180f}, {0x200c, 0x200d}, {0xfe00, 0xfe0f}, {0xe0100, 0xe01ef}});

bool is_among(std::span<const CharacterRange> ranges, utf::code_point character) {
  return std::ranges::any_of(ranges, [&](CharacterRange range) {
    return range.first <= character && character <= range.last;
  });
}

}  // namespace

void check_times(const nlohmann::json& claims, std::chrono::system_clock::time_point now) {
  const std::int64_t seconds = std::chrono::system_clock::to_time_t(now);
  const auto expiry = time_claim(claims, "exp");
  if (!expiry) throw BadToken("the token has no exp");
  if (seconds - *expiry > clock_skew.count()) {
    throw BadToken(fmt::format("the token expired {} s ago", seconds - *expiry));
  }
  const std::int64_t start = time_claim(claims, "nbf").value_or(0);
  if (start - seconds > clock_skew.count()) {
    throw BadToken(fmt::format("the token is not valid for another {} s", start - seconds));
  }
}

bool is_issued_after(const nlohmann::json& claims, std::chrono::system_clock::time_point time) {
  return time_claim(claims, "iat").value_or(0) > std::chrono::system_clock::to_time_t(time);
}

void check_audience(const nlohmann::json& claims, const Issuer& issuer) {
  const auto audiences = audiences_of(claims);
  if (std::ranges::find_first_of(audiences, issuer.audiences) != audiences.end()) return;
  throw BadToken(fmt::format("the token's audience is {}, which is not this game's",
                             quoted_claim(audiences.empty() ? "" : audiences.front())));
}

std::string_view tenant_of(const nlohmann::json& claims) {
  const auto firebase = claims.find("firebase");
  return firebase == claims.end() ? "" : string_at(*firebase, "tenant");
}

std::string subject_of(const nlohmann::json& claims) {
  const std::string_view subject = string_at(claims, "sub");
  if (subject.empty()) throw BadToken("the token has no sub, or it is not a string");
  return std::string(subject);
}

// A subject that begins with `~` is hashed too, so that it cannot pose as the hash of another one.
std::string account_of_subject(const std::string& label, const std::string& subject) {
  constexpr std::size_t digest_digits = 40;
  static_assert(max_label_bytes + 2 + digest_digits <= max_name_bytes);
  std::string name = label + ':' + subject;
  if (is_plain_line(name, max_name_bytes) && !subject.starts_with('~')) return name;
  return label + ":~" + hash_of(bytes_of(subject)).substr(0, digest_digits);
}

std::string display_name_of(const nlohmann::json& claims, const std::string& path) {
  const std::string_view text = path.empty() ? "" : string_at_path(claims, path);
  std::string name;
  bool follows_blank = true;
  // The JSON parser has made sure that the text is UTF-8.
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const start = next;
    const utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
    if (is_among(blank_characters, character)) {
      follows_blank = true;
    } else if (!is_among(hidden_characters, character) &&
               !(follows_blank && is_among(joining_characters, character))) {
      const std::string more =
          (follows_blank && !name.empty() ? " " : "") + std::string(start, next);
      if (name.size() + more.size() > max_name_bytes) break;
      name += more;
      follows_blank = false;
    }
  }
  return name;
}

}  // namespace troupe::net
