#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "admin/http.hpp"
#include "core/metrics.hpp"
#include "room/kind.hpp"

namespace troupe::admin {

struct ApiSettings {
  std::string token;
  std::string store;
  std::filesystem::path content;  ///< The folder that a reload reads.
  std::filesystem::path pages;
  const room::Registry& kinds;
  const Metrics& metrics;
};

/// The operator's HTTP API. Everything under /api needs the token.
HttpServer::Handlers make_api(ApiSettings settings);

}  // namespace troupe::admin
