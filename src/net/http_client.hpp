#pragma once

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

/// A blocking HTTP and HTTPS client, on libcurl.
namespace troupe::net {

struct HttpClientRequest {
  std::string url;
  std::string method = "GET";
  /// If this is not empty, it is sent unchanged in place of the URL's path and query.
  std::string target;
  std::vector<std::string> headers;  ///< Each is like "Name: value".
  std::string body;

  /// The authorities that may sign the server's certificate. If empty, the system's are used.
  std::string ca_file;
  /// Whether to use the proxy that the environment names, as in `https_proxy`.
  bool uses_proxy = false;
  std::chrono::milliseconds timeout{};  ///< For the whole request, from connecting on.
  std::size_t max_response_bytes = SIZE_MAX;
};

struct HttpClientResponse {
  int status = 0;
  std::string body;
};

/// No complete response arrived. The text names the cause.
struct HttpClientError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Sends the request and returns the response, whatever its status. It follows no redirect. It
/// blocks, so never call it on a game loop. Throws HttpClientError, also when `stop` is requested.
HttpClientResponse send_http_request(const HttpClientRequest& request, std::stop_token stop = {});

}  // namespace troupe::net
