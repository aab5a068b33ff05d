#include "admin/api.hpp"

#include <spdlog/spdlog.h>

#include <boost/url/parse.hpp>

#include "admin/action_text.hpp"
#include "admin/connection_pool.hpp"
#include "admin/endpoint.hpp"
#include "content/load.hpp"
#include "core/overloaded.hpp"
#include "core/text.hpp"
#include "net/pages.hpp"
#include "net/secrets.hpp"

namespace troupe::admin {
namespace {

constexpr std::size_t max_operator_body_bytes = 256 << 20;
constexpr std::size_t max_backend_body_bytes = 256 << 10;
constexpr std::size_t max_anonymous_body_bytes = 4 << 10;

HttpResponse json_response(const Json& body, int status = 200) {
  return {status, body.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

HttpResponse error_response(int status, const std::string& why) {
  return json_response({{"error", why}}, status);
}

HttpResponse text_response(int status, std::string text) {
  return {status, std::move(text), "text/plain; version=0.0.4"};
}

/// Every change is logged. So is reading a player's data or a service's state.
bool is_logged(const HttpRequest& request) {
  if (request.method != "GET") return true;
  const auto url = boost::urls::parse_origin_form(request.target);
  if (!url || url->segments().size() != 4) return false;
  const auto path = url->segments();
  return path.back() == "data" || (path.back() == "state" && *++path.begin() == "services");
}

bool is_search(const HttpRequest& request) {
  const auto url = boost::urls::parse_origin_form(request.target);
  return request.method == "GET" && url && url->params().contains("search");
}

/// The cause in brackets, for the end of a log entry. It is left out for a PUT, because that error
/// may quote a player's data.
std::string cause_of_failure(const HttpRequest& request, const HttpResponse& response) {
  if (response.status < 400 || request.method == "PUT") return "";
  const Json body = Json::parse(response.body, nullptr, false);
  const std::string error = body.is_object() ? body.value("error", "") : response.body;
  return fmt::format(" ({})", store::printable(error.substr(0, error.find('\n'))));
}

/// Checks a request's token, routes it to its endpoint, and logs what operators do.
class Api {
 public:
  explicit Api(ApiSettings settings) : settings_(std::move(settings)) {}

  std::size_t body_limit(const HttpRequest& head) const {
    if (is_operator(head)) return max_operator_body_bytes;
    return is_backend(head) ? max_backend_body_bytes : max_anonymous_body_bytes;
  }

  HttpServer::Queue queue_of(const HttpRequest& head) const {
    using enum HttpServer::Queue;
    if (is_operator(head)) return is_search(head) ? searches : general;
    return is_backend(head) ? general : none;
  }

  HttpResponse answer(const HttpRequest& request) {
    HttpResponse response = route_or_report_error(request);
    if (is_operator(request) && is_logged(request)) log(request, response);
    return response;
  }

 private:
  bool is_operator(const HttpRequest& request) const {
    return net::is_same_secret(request.bearer, settings_.admin_token);
  }

  bool is_backend(const HttpRequest& request) const {
    return net::is_same_secret(request.bearer, settings_.backend_token);
  }

  HttpResponse route_or_report_error(const HttpRequest& request) {
    try {
      return route(request);
    } catch (const ApiError& refusal) {
      return error_response(refusal.status, refusal.what());
    } catch (const BadValue& error) {
      return error_response(400, error.what());
    } catch (const content::InvalidContent& invalid) {
      return json_response({{"error", invalid.what()}, {"problems", invalid.problems()}}, 422);
    } catch (const store::DatabaseError& error) {
      return error_response(503, fmt::format("the database is away: {}", error.what()));
    } catch (const std::exception& error) {
      return error_response(500, error.what());
    }
  }

  HttpResponse route(const HttpRequest& request) {
    const auto url = boost::urls::parse_origin_form(request.target);
    if (!url) throw ApiError(400, "the request's target is not a path");
    const std::string_view path = url->encoded_path();
    if (path.starts_with("/api/")) {
      if (!is_operator(request)) throw ApiError(401, "this needs the cluster's admin token");
      return run_endpoint(for_operators_, request, *url);
    }
    if (path.starts_with("/backend/")) {
      if (!is_backend(request)) throw ApiError(401, "this needs the cluster's backend token");
      return run_endpoint(for_backend_, request, *url);
    }
    if (path == "/healthz") return text_response(200, "ok\n");
    if (path == "/readyz") return readiness();
    if (path == "/metrics") return text_response(200, settings_.metrics.text());
    if (const auto page = pages_.find(path)) return {200, page->body, page->content_type};
    throw ApiError(404, "there is no such page");
  }

  HttpResponse readiness() const {
    if (settings_.metrics.is_draining.Value() > 0) return text_response(503, "draining\n");
    if (settings_.metrics.is_store_up.Value() == 0)
      return text_response(503, "the database is away\n");
    return text_response(200, "ready\n");
  }

  HttpResponse run_endpoint(const std::vector<Endpoint>& endpoints, const HttpRequest& request,
                            boost::urls::url_view url) {
    const std::vector<std::string> path = path_of(url);
    const auto fits = [](std::string_view pattern, const std::string& segment) {
      return pattern == "*" || pattern == segment;
    };
    const auto endpoint = std::ranges::find_if(endpoints, [&](const Endpoint& each) {
      return each.method == request.method && std::ranges::equal(each.path, path, fits);
    });
    if (endpoint == endpoints.end()) {
      throw ApiError(404, fmt::format("there is no {} {}", request.method, request.target));
    }
    const Overloaded respond{[](const Json& json) { return json_response(json); },
                             [&url](const Value& value) -> HttpResponse {
                               const int indent = url.params().contains("pretty") ? 2 : -1;
                               return {200, value::to_json(value).dump(indent)};
                             },
                             [](const Bytes& bytes) -> HttpResponse {
                               return {200, std::string(text_of(bytes)),
                                       "application/octet-stream"};
                             }};
    HttpResponse response;
    pool_.use([&](store::Database& db) {
      const ApiRequest api_request{
          settings_, inspector_, request, url, path.size() > 1 ? path[1] : "", db};
      response = std::visit([&](auto handler) { return respond(handler(api_request)); },
                            endpoint->handler);
    });
    return response;
  }

  void log(const HttpRequest& request, const HttpResponse& response) {
    const int status = response.status;
    std::string what = request.method + ' ' + request.target;
    // Only the size of a PUT is logged, so that a deleted account's data does not live on in the
    // log.
    if (request.method == "PUT") {
      what += fmt::format(" ({} bytes)", request.body.size());
    } else if (is_plain_line(request.body, max_chat_bytes)) {
      what += ' ' + request.body;
    }
    spdlog::info("operator at {}: {} ({})", request.from, what, status);
    store::LogEntry action{.is_failure = status >= 400, .status = status};
    action.from = request.from;
    action.request = store::printable(what);
    try {
      pool_.use([&](store::Database& db) {
        action.text = describe_action(action, &db) + cause_of_failure(request, response);
        log_action(db, action);
      });
    } catch (const store::DatabaseError& error) {
      spdlog::warn("that action is not in the database's log: {}", error.what());
    }
  }

  ApiSettings settings_;
  ConnectionPool pool_{settings_.database};
  net::Pages pages_{settings_.pages};
  Inspector inspector_{settings_.kinds};
  std::vector<Endpoint> for_operators_ = operator_endpoints();
  std::vector<Endpoint> for_backend_ = backend_endpoints();
};

}  // namespace

std::vector<Endpoint> operator_endpoints() {
  return join_endpoints({status_endpoints(), log_endpoints(), node_endpoints(), room_endpoints(),
                         player_endpoints(), service_endpoints()});
}

HttpServer::Handlers make_api(ApiSettings settings) {
  const auto api = std::make_shared<Api>(std::move(settings));
  return {[api](const HttpRequest& head) { return api->body_limit(head); },
          [api](const HttpRequest& head) { return api->queue_of(head); },
          [api](const HttpRequest& request) { return api->answer(request); }};
}

}  // namespace troupe::admin
