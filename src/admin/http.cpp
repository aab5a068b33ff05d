#include "admin/http.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/url/parse.hpp>
#include <functional>
#include <limits>
#include <thread>

#include "net/acceptor.hpp"
#include "net/http_client.hpp"
#include "net/pages.hpp"
#include "net/proxy_protocol.hpp"

namespace troupe::admin {

/// The threads that run handlers. Each may hold a connection to the database.
struct Workers {
  boost::asio::thread_pool general{7};
  boost::asio::thread_pool searches{1};
};

namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using net::ErrorCode;

constexpr std::string_view bearer_prefix = "Bearer ";
constexpr int max_open_connections = 256;
constexpr std::size_t max_head_bytes = 8 << 10;
// The size lines and the trailer of a chunked body do not count as body, so they need this limit.
constexpr std::size_t max_unparsed_bytes = 64 << 10;
constexpr std::chrono::seconds head_timeout{5};
constexpr std::chrono::seconds body_timeout{30};

/// One connection, which serves one request and then closes. Its pending operation keeps it alive.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(net::Socket socket, const HttpServer::Handlers& handlers, Workers& workers,
                 std::shared_ptr<void> counter_copy)
      : stream_(std::move(socket)),
        handlers_(handlers),
        workers_(workers),
        counter_copy_(std::move(counter_copy)) {}

  void start() {
    // read_body() sets the real limit, which depends on the token in the head.
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
    stream_.expires_after(head_timeout);
    skip_proxy_header();
  }

 private:
  // Some balancers send a PROXY header with their health checks. Anyone can write one, so its
  // address is not used.
  void skip_proxy_header() {
    const auto header = net::read_proxy_header(
        {static_cast<const std::uint8_t*>(buffer_.data().data()), buffer_.size()});
    if (!header || header->size > 0) {
      if (header) buffer_.consume(header->size);
      return read_head();
    }
    read_more(&HttpConnection::skip_proxy_header);
  }

  // Beast's own limit on the head starts again after each part that it parses, so the total is
  // counted here.
  void read_head() {
    ErrorCode error;
    const std::size_t parsed = parser_.put(buffer_.data(), error);
    buffer_.consume(parsed);
    head_bytes_ += parsed;
    if (!error && head_bytes_ <= max_head_bytes) return read_body();
    if (error == http::error::need_more && head_bytes_ + buffer_.size() < max_head_bytes) {
      read_more(&HttpConnection::read_head);
    }
  }

  void read_more(void (HttpConnection::*next_step)()) {
    stream_.async_read_some(buffer_.prepare(1024), [self = shared_from_this(), next_step](
                                                       ErrorCode error, std::size_t size) {
      self->buffer_.commit(size);
      if (!error) std::invoke(next_step, *self);
    });
  }

  void read_body() {
    const auto& head = parser_.get();
    const std::string_view authorization = head[http::field::authorization];
    request_ = {head.method_string(), head.target()};
    request_.from = net::remote_address(stream_.socket()).to_string();
    if (beast::iequals(authorization.substr(0, bearer_prefix.size()), bearer_prefix)) {
      request_.bearer = authorization.substr(bearer_prefix.size());
    }
    const std::size_t limit = handlers_.body_limit(request_);
    if (parser_.content_length().value_or(0) > limit) {
      return write({413, R"({"error":"the request is too large, or lacks its token"})"});
    }
    parser_.body_limit(limit);
    stream_.expires_after(body_timeout);
    http::async_read(stream_, buffer_, parser_,
                     [self = shared_from_this()](ErrorCode error, std::size_t) {
                       if (!error) self->enqueue();
                     });
  }

  void enqueue() {
    const HttpServer::Queue queue = handlers_.queue_of(request_);
    if (queue == HttpServer::Queue::none) return answer();
    asio::post(queue == HttpServer::Queue::searches ? workers_.searches : workers_.general,
               [self = shared_from_this()] { self->answer(); });
  }

  void answer() {
    request_.body = std::move(parser_.get().body());
    asio::post(stream_.get_executor(),
               [self = shared_from_this(), answer = handlers_.answer(request_)]() mutable {
                 self->write(std::move(answer));
               });
  }

  void write(HttpResponse answer) {
    response_.result(answer.status);
    response_.set(http::field::content_type, answer.content_type);
    for (const auto& [name, value] : net::security_headers) response_.set(name, value);
    response_.keep_alive(false);
    response_.body() = std::move(answer.body);
    response_.prepare_payload();
    stream_.expires_after(body_timeout);
    http::async_write(stream_, response_, [self = shared_from_this()](ErrorCode, std::size_t) {});
  }

  beast::tcp_stream stream_;
  const HttpServer::Handlers& handlers_;
  Workers& workers_;
  std::shared_ptr<void> counter_copy_;
  beast::flat_buffer buffer_{max_unparsed_bytes};
  std::size_t head_bytes_ = 0;
  http::request_parser<http::string_body> parser_;
  HttpRequest request_;
  http::response<http::string_body> response_;
};

}  // namespace

struct HttpServer::State {
  State(const std::string& host, std::uint16_t port)
      : acceptor(io, host, port, net::PeerKind::admin) {}

  Handlers handlers;
  /// Each open connection holds a copy, so use_count() counts them.
  std::shared_ptr<void> connection_counter = std::make_shared<int>();
  asio::io_context io;
  net::Acceptor acceptor;
  Workers workers;
  std::jthread thread;
};

HttpServer::HttpServer(const std::string& host, std::uint16_t port)
    : state_(std::make_unique<State>(host, port)) {}

HttpServer::~HttpServer() {
  state_->io.stop();
}

void HttpServer::start(Handlers handlers) {
  State& state = *state_;
  state.handlers = std::move(handlers);
  state.acceptor.start([&state](net::Socket socket) {
    if (state.connection_counter.use_count() <= max_open_connections) {
      std::make_shared<HttpConnection>(std::move(socket), state.handlers, state.workers,
                                       state.connection_counter)
          ->start();
    }
    return std::chrono::milliseconds();
  });
  state.thread = std::jthread([&state] { state.io.run(); });
}

HttpResponse fetch(const std::string& url, const HttpRequest& request,
                   std::chrono::milliseconds timeout) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->scheme() != "http" || !parsed->has_port()) {
    throw std::invalid_argument("'" + url + "' is not a URL like http://127.0.0.1:7702");
  }
  net::HttpClientRequest out{.url = url,
                             .method = request.method,
                             .target = request.target,
                             .body = request.body,
                             .timeout = timeout};
  out.headers.push_back("Authorization: " + std::string(bearer_prefix) + request.bearer);
  try {
    net::HttpClientResponse response = net::send_http_request(out);
    return {response.status, std::move(response.body)};
  } catch (const net::HttpClientError& error) {
    throw Unreachable("no answer from " + url + ": " + error.what());
  }
}

}  // namespace troupe::admin
