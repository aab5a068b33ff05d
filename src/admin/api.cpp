#include "admin/api.hpp"

#include <spdlog/spdlog.h>

#include <boost/url/parse.hpp>
#include <charconv>

#include "admin/operations.hpp"
#include "content/load.hpp"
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

/// One request to an endpoint.
struct ApiCall {
  const ApiSettings& settings;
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
                                        largest_page)};
  return json_response(describe_rooms(call.db, filter));
}

HttpResponse get_history(const ApiCall& call) {
  const auto history = read_history(call.db, call.room());
  if (!history) throw Refused(404, fmt::format("no history of room {} is kept", call.room()));
  return {200, std::string(text_of(encode_history(*history))), "application/octet-stream"};
}

HttpResponse post_reload(const ApiCall& call) {
  const ApiSettings& settings = call.settings;
  if (call.request.body.empty()) {
    return json_response(
        switch_content(call.db, content::load_folder(settings.content, settings.kinds).archive));
  }
  const Bytes archive = copy_of(bytes_of(call.request.body));
  for (const auto& [name, blueprint] : content::load_archive(archive)->blueprints) {
    if (std::ranges::count(settings.kinds, blueprint.kind) > 0) continue;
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
       [](Call call) { return json_response(describe_player(call.db, call.subject)); }},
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

HttpResponse dispatch(const ApiSettings& settings, const HttpRequest& request) {
  const auto url = boost::urls::parse_origin_form(request.target);
  if (!url) throw Refused(400, "the request's target is not a path");
  std::vector<std::string> path(url->segments().begin(), url->segments().end());
  if (path == std::vector<std::string>{"healthz"}) return {200, "ok\n", "text/plain"};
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
      return endpoint.answer({settings, request, *url, path.size() > 1 ? path[1] : "", *db});
    }
  }
  throw Refused(404, fmt::format("there is no {} {}", request.method, request.target));
}

HttpResponse answer(const ApiSettings& settings, const HttpRequest& request) {
  try {
    return dispatch(settings, request);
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
          [settings](const HttpRequest& request) { return answer(settings, request); }};
}

}  // namespace troupe::admin
