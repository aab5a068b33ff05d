#include "admin/api.hpp"

#include <spdlog/spdlog.h>

#include <boost/url/parse.hpp>
#include <charconv>

#include "admin/inspection.hpp"
#include "admin/operations.hpp"
#include "content/load.hpp"
#include "net/pages.hpp"
#include "net/secrets.hpp"
#include "store/histories.hpp"
#include "store/nodes.hpp"

namespace troupe::admin {
namespace {

constexpr std::size_t largest_body = 256 << 20;
constexpr std::int64_t largest_page = 10'000;

HttpResponse json_response(const Json& body, int status = 200) {
  return {status, body.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

HttpResponse error_response(int status, const std::string& why) {
  return json_response({{"error", why}}, status);
}

std::int64_t whole_number(const std::string& text, const char* what) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < 0) {
    throw Refused(400, fmt::format("{} must be a whole number, not '{}'", what, text));
  }
  return number;
}

struct Api {
  explicit Api(ApiSettings given) : settings(std::move(given)) {}

  ApiSettings settings;
  net::Pages pages{settings.pages};
  Inspector inspector{settings.kinds};
};

/// One request to an endpoint.
struct ApiCall {
  Api& api;
  const HttpRequest& request;
  boost::urls::url_view url;
  std::string subject;  ///< What stood for * in the endpoint's path.
  store::Database& db;

  store::RoomId room() const { return whole_number(subject, "a room's id"); }

  std::string parameter(const char* name, const std::string& otherwise = {}) const {
    const auto found = url.params().find(name);
    return found == url.params().end() ? otherwise : (*found).value;
  }
};

HttpResponse get_rooms(const ApiCall& call) {
  const store::RoomFilter filter{
      .after = whole_number(call.parameter("after", "0"), "after"),
      .limit = std::clamp<std::int64_t>(whole_number(call.parameter("limit", "100"), "limit"), 1,
                                        largest_page),
      .search = call.parameter("search"),
      .owner =
          call.parameter("node").empty() ? 0 : existing_node(call.db, call.parameter("node")).id};
  return json_response(describe_rooms(call.db, filter));
}

HttpResponse get_history(const ApiCall& call) {
  const auto history = read_history(call.db, call.room());
  if (!history) throw Refused(404, fmt::format("no history of room {} is kept", call.room()));
  return {200, std::string(text_of(encode_history(*history))), "application/octet-stream"};
}

HttpResponse get_view(const ApiCall& call) {
  return {200, std::string(text_of(call.api.inspector.view(call.db, call.room()))),
          "application/octet-stream"};
}

HttpResponse post_reload(const ApiCall& call) {
  const ApiSettings& settings = call.api.settings;
  const Bytes archive = call.request.body.empty()
                            ? content::load_folder(settings.content, settings.kinds.names()).archive
                            : copy_of(bytes_of(call.request.body));
  const content::SharedBundle bundle = content::load_archive(archive);
  if (bundle->blueprints.empty()) throw Refused(422, "the content lists no rooms in rooms.csv");
  for (const auto& [name, blueprint] : bundle->blueprints) {
    if (settings.kinds.find(blueprint.kind) != nullptr) continue;
    throw Refused(422,
                  fmt::format("this node has no room kind '{}', for {}", blueprint.kind, name));
  }
  return json_response(switch_content(call.db, archive));
}

struct Endpoint {
  std::string_view method;
  std::vector<std::string_view> path;
  HttpResponse (*answer)(const ApiCall&);
};

const std::vector<Endpoint>& endpoints() {
  using Call = const ApiCall&;
  static const std::vector<Endpoint> all{
      {"GET", {"status"}, [](Call call) { return json_response(describe_cluster(call.db)); }},
      {"GET", {"rooms"}, get_rooms},
      {"GET", {"rooms", "*", "history"}, get_history},
      {"GET", {"rooms", "*", "view"}, get_view},
      {"POST",
       {"rooms", "*", "move"},
       [](Call call) {
         return json_response(move_room(call.db, call.room(), call.parameter("node")));
       }},
      {"POST",
       {"rooms", "*", "close"},
       [](Call call) { return json_response(close_room(call.db, call.room())); }},
      {"GET",
       {"players", "*"},
       [](Call call) {
         return json_response(
             describe_player(call.db, call.subject, *call.api.inspector.current_content(call.db)));
       }},
      {"POST",
       {"players", "*", "kick"},
       [](Call call) { return json_response(kick_player(call.db, call.subject)); }},
      {"POST",
       {"nodes", "*", "drain"},
       [](Call call) { return json_response(drain_node(call.db, call.subject)); }},
      {"POST",
       {"nodes", "*", "undrain"},
       [](Call call) { return json_response(undrain_node(call.db, call.subject)); }},
      {"POST", {"reload"}, post_reload}};
  return all;
}

/// What needs no token: probes, metrics and the console's own files.
std::optional<HttpResponse> open_answer(const Api& api, std::string_view path) {
  const Metrics& metrics = api.settings.metrics;
  if (path == "/healthz") return HttpResponse{200, "ok\n", "text/plain"};
  if (path == "/metrics") return HttpResponse{200, metrics.text(), "text/plain; version=0.0.4"};
  if (path == "/readyz") {
    if (metrics.is_draining.Value() > 0) return HttpResponse{503, "draining\n", "text/plain"};
    if (metrics.is_store_up.Value() == 0)
      return HttpResponse{503, "the store is away\n", "text/plain"};
    return HttpResponse{200, "ready\n", "text/plain"};
  }
  const net::Pages::Page* page = api.pages.find(path);
  return page != nullptr ? std::optional(HttpResponse{200, page->body, page->content_type})
                         : std::nullopt;
}

HttpResponse dispatch(Api& api, const HttpRequest& request) {
  const ApiSettings& settings = api.settings;
  const auto url = boost::urls::parse_origin_form(request.target);
  if (!url) throw Refused(400, "the request's target is not a path");
  std::vector<std::string> path(url->segments().begin(), url->segments().end());
  if (auto response = open_answer(api, url->encoded_path())) return std::move(*response);
  if (!net::is_same_secret(request.bearer, settings.token)) {
    throw Refused(401, "this needs the cluster's admin token");
  }

  const auto fits = [](std::string_view pattern, const std::string& segment) {
    return pattern == "*" || pattern == segment;
  };
  if (!path.empty() && path.front() == "api") {
    path.erase(path.begin());
    for (const Endpoint& endpoint : endpoints()) {
      if (endpoint.method != request.method || !std::ranges::equal(endpoint.path, path, fits))
        continue;
      if (request.method != "GET") spdlog::info("operator: {} {}", request.method, request.target);
      const auto db = store::open_database(settings.store);
      return endpoint.answer({api, request, *url, path.size() > 1 ? path[1] : "", *db});
    }
  }
  throw Refused(404, fmt::format("there is no {} {}", request.method, request.target));
}

HttpResponse answer(Api& api, const HttpRequest& request) {
  try {
    return dispatch(api, request);
  } catch (const Refused& refusal) {
    return error_response(refusal.status, refusal.what());
  } catch (const content::Invalid& invalid) {
    return json_response({{"error", invalid.what()}, {"problems", invalid.problems()}}, 422);
  } catch (const store::DatabaseError& error) {
    return error_response(503, fmt::format("the store is away: {}", error.what()));
  } catch (const std::exception& error) {
    return error_response(500, error.what());
  }
}

}  // namespace

HttpServer::Handlers make_api(ApiSettings settings) {
  return {[token = settings.token](const HttpRequest& head) {
            return net::is_same_secret(head.bearer, token) ? largest_body : 4096;
          },
          [api = std::make_shared<Api>(settings)](const HttpRequest& request) {
            return answer(*api, request);
          }};
}

}  // namespace troupe::admin
