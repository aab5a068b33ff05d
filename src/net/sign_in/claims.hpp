#pragma once

#include <chrono>

#include "net/sign_in/jwt.hpp"
#include "net/sign_in_settings.hpp"

/// Checking and reading a token's claims. The checks throw BadToken. They prove something only if
/// the token's signature is checked too.
namespace troupe::net {

/// The clocks of an issuer and a node may differ by this much.
inline constexpr std::chrono::seconds clock_skew{60};

/// This leaves room in an account's name for a UUID, or for the hash of a subject.
inline constexpr std::size_t max_label_bytes = 20;

void check_times(const nlohmann::json& claims, std::chrono::system_clock::time_point now);
bool is_issued_after(const nlohmann::json& claims, std::chrono::system_clock::time_point time);
void check_audience(const nlohmann::json& claims, const Issuer& issuer);

/// The Firebase tenant that the token names, or nothing. All tenants of a project have the same
/// `iss` and `aud`, and each has users of its own.
std::string_view tenant_of(const nlohmann::json& claims);

std::string subject_of(const nlohmann::json& claims);

/// The account's name, "LABEL:SUBJECT". If that would not be a valid name, it is "LABEL:~HASH".
std::string account_of_subject(const std::string& label, const std::string& subject);

/// The display name in the claim at `path`, which is a claim's name, or several names joined by
/// dots. The player may have chosen the text, so it is cleaned to one visible line of at most
/// `max_name_bytes`. The result is empty if nothing is left.
std::string display_name_of(const nlohmann::json& claims, const std::string& path);

}  // namespace troupe::net
