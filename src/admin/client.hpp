#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "admin/http.hpp"

namespace troupe::admin {

/// Lists a node's admin address in its data folder for as long as the process lives.
class Listing {
 public:
  Listing(const std::filesystem::path& data, const std::string& host, std::uint16_t port);
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  ~Listing();

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

/// Calls the operator's API of one node. Any answer but success is thrown, with its cause.
class Client {
 public:
  Client(std::string url, std::string token) : url_(std::move(url)), token_(std::move(token)) {}

  /// For the first node listed in the data folder that answers.
  static Client for_data_folder(const std::filesystem::path& data);

  using Path = std::vector<std::string>;
  using Query = std::vector<std::pair<std::string, std::string>>;

  std::string call(const std::string& method, const Path& path, const Query& query = {},
                   std::string body = {}) const;

  nlohmann::ordered_json get(const Path& path, const Query& query = {}) const;
  nlohmann::ordered_json post(const Path& path, const Query& query = {},
                              std::string body = {}) const;

 private:
  std::string url_;
  std::string token_;
};

}  // namespace troupe::admin
