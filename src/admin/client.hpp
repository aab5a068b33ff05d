#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "admin/http.hpp"

namespace troupe::admin {

/// A file in the data folder that has this node's admin URL, so that `troupe admin` can find the
/// node. It stays locked for as long as this object lives.
class AddressFile {
 public:
  AddressFile(const std::filesystem::path& data, const std::string& host, std::uint16_t port);
  AddressFile(const AddressFile&) = delete;
  AddressFile& operator=(const AddressFile&) = delete;
  ~AddressFile();

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

/// A client of one node's operator API. A response other than 200 is thrown as an error with its
/// cause.
class Client {
 public:
  Client(std::string url, std::string token) : url_(std::move(url)), token_(std::move(token)) {}

  /// A client of the first node that has an AddressFile in the data folder and answers.
  static Client for_data_folder(const std::filesystem::path& data);

  using Path = std::vector<std::string>;
  using Query = std::vector<std::pair<std::string, std::string>>;

  /// Returns the response's body. `path` is the part after /api.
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
