#pragma once

#include <filesystem>
#include <string>

#include "admin/http.hpp"
#include "core/metrics.hpp"
#include "store/sql/connection.hpp"
#include "troupe/kind.hpp"

namespace troupe::admin {

struct ApiSettings {
  std::string admin_token;
  std::string backend_token;
  store::DatabaseLocation database;
  std::filesystem::path content;  ///< The folder that a reload reads.
  std::filesystem::path pages;
  const room::Registry& kinds;
  const Metrics& metrics;
  std::string node_name;
};

/// All that the admin port serves. /api needs the admin token and /backend the backend's.
HttpServer::Handlers make_api(ApiSettings settings);

}  // namespace troupe::admin
