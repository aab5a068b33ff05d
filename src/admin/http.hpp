#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

/// The admin port's HTTP server, and a way to call it.
namespace troupe::admin {

struct HttpRequest {
  std::string method;
  std::string target;  ///< The path and the query, still encoded.
  std::string bearer;  ///< The token of the Authorization header.
  std::string body;
  std::string from;  ///< The sender's address.
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
};

/// Serves requests on threads of its own, so a handler can block. One thread does all reading and
/// writing, under deadlines, so a slow client never holds a worker.
class HttpServer {
 public:
  /// Where a request waits for its turn.
  enum class Queue : std::uint8_t {
    none,      ///< It is answered on the network thread, so its handler must not block.
    general,   ///< Several of these run at a time.
    searches,  ///< These run one at a time, so that they cannot take up every worker.
  };

  /// The first two are called with the request's head, before its body is read.
  struct Handlers {
    /// The largest body that this request may have, in bytes.
    std::function<std::size_t(const HttpRequest& head)> body_limit;
    std::function<Queue(const HttpRequest& head)> queue_of;
    std::function<HttpResponse(const HttpRequest&)> answer;
  };

  /// Binds at once, or throws.
  HttpServer(const std::string& host, std::uint16_t port);
  ~HttpServer();

  void start(Handlers handlers);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// No response arrived.
struct Unreachable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Sends a request to the admin port at `url`, such as http://127.0.0.1:7702. It never uses a
/// proxy. Throws Unreachable, or std::invalid_argument if the URL has another form.
HttpResponse fetch(const std::string& url, const HttpRequest& request,
                   std::chrono::milliseconds timeout);

}  // namespace troupe::admin
