#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "admin/http.hpp"

namespace troupe::admin {

struct ApiSettings {
  std::string token;
  std::string store;
  std::filesystem::path content;  ///< The folder that a reload reads.
  std::vector<std::string> kinds;
};

/// The operator's HTTP API. Everything under /api needs the token.
HttpServer::Handlers make_api(ApiSettings settings);

}  // namespace troupe::admin
