#pragma once

#include <nlohmann/json.hpp>
#include <string>

/// Formats the API's replies for people to read. The results are safe to print.
namespace troupe::cli {

using ApiReply = nlohmann::ordered_json;

/// One line for each key. This is for every reply that has no function of its own.
std::string fields_as_text(const ApiReply& reply);

std::string status_as_text(const ApiReply& status);
std::string rooms_as_text(const ApiReply& reply);
std::string ended_rooms_as_text(const ApiReply& reply);
std::string players_as_text(const ApiReply& page);
std::string player_as_text(const ApiReply& player);
std::string log_as_text(const ApiReply& page);
std::string reload_as_text(const ApiReply& reply);
std::string services_as_text(const ApiReply& page);
std::string service_as_text(const ApiReply& service);
std::string mail_as_text(const ApiReply& reply);

}  // namespace troupe::cli
