#include "admin/client.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/url/url.hpp>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "net/secrets.hpp"

namespace troupe::admin {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* address_folder = "nodes";

// A node that was killed leaves its file behind, but not its lock. Another program may have that
// port by now, and must not be sent the token.
bool is_locked_by_node(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_locked = descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) != 0;
  close(descriptor);
  return is_locked;
}

bool is_reachable(const std::string& url, std::chrono::milliseconds timeout) {
  try {
    return fetch(url, {"GET", "/healthz"}, timeout).status == 200;
  } catch (const Unreachable&) {
    return false;
  }
}

// Boost.URL would leave a "+" in a parameter as it is, and the node would read that as a space.
std::string target_of(const Client::Path& path, const Client::Query& query) {
  const auto escaped = [](const std::string& text) {
    return boost::urls::encode(text, boost::urls::unreserved_chars);
  };
  std::string target = "/api";
  for (const std::string& segment : path) target += '/' + escaped(segment);
  for (char separator = '?'; const auto& [key, value] : query) {
    target += fmt::format("{}{}={}", std::exchange(separator, '&'), key, escaped(value));
  }
  return target;
}

}  // namespace

AddressFile::AddressFile(const fs::path& data, const std::string& host, std::uint16_t port)
    : file_(data / address_folder / fmt::format("{}-{}.url", host, port)) {
  boost::urls::url url("http://");
  url.set_host_address(host == "0.0.0.0" || host == "::" ? "127.0.0.1" : host)
      .set_port_number(port);
  fs::create_directories(file_.parent_path());
  write_file(file_, url.buffer());
  descriptor_ = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
  flock(descriptor_, LOCK_EX);
}

AddressFile::~AddressFile() {
  unlink(file_.c_str());
  close(descriptor_);
}

Client Client::for_data_folder(const fs::path& data) {
  std::set<std::string> urls;
  std::error_code no_folder;
  for (const auto& file : fs::directory_iterator(data / address_folder, no_folder)) {
    if (is_locked_by_node(file)) urls.insert(read_file(file));
  }
  // A paused node accepts the connection and never answers, so each node gets a short try first.
  for (const auto timeout : {200ms, 2000ms}) {
    for (const std::string& url : urls) {
      if (is_reachable(url, timeout)) return {url, net::read_secret(data / net::admin_token_file)};
    }
  }
  throw Unreachable(fmt::format("no node with the data folder {} {}", data.string(),
                                urls.empty() ? "is running" : "answers"));
}

std::string Client::call(const std::string& method, const Path& path, const Query& query,
                         std::string body) const {
  HttpResponse response = fetch(url_, {method, target_of(path, query), token_, std::move(body)},
                                method == "GET" ? 15s : 90s);
  if (response.status == 200) return std::move(response.body);
  const auto problem = nlohmann::json::parse(response.body, nullptr, false);
  if (problem.contains("error")) throw std::runtime_error(problem["error"].get<std::string>());
  throw std::runtime_error(fmt::format("{} answered with status {}", url_, response.status));
}

nlohmann::ordered_json Client::get(const Path& path, const Query& query) const {
  return nlohmann::ordered_json::parse(call("GET", path, query));
}

nlohmann::ordered_json Client::post(const Path& path, const Query& query, std::string body) const {
  return nlohmann::ordered_json::parse(call("POST", path, query, std::move(body)));
}

}  // namespace troupe::admin
