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
  std::filesystem::path pages;    ///< The console's files.
  const room::Registry& kinds;
  const Metrics& metrics;
  std::string node_name;
};

/// Everything that the admin port serves: /api for operators, /backend for the game's backend, the
/// probes, the metrics and the console. Each of the two APIs needs its own token.
HttpServer::Handlers make_api(ApiSettings settings);

}  // namespace troupe::admin
