#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <iostream>

#include "actors/node.hpp"
#include "admin/api.hpp"
#include "admin/client.hpp"
#include "cli/logging.hpp"
#include "cli/node_options.hpp"
#include "cli/reloader.hpp"
#include "cli/signals.hpp"
#include "net/login_token.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

void allow_most_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

std::vector<std::string> read_login_keys(const Call& call, const std::filesystem::path& data) {
  if (!call.has("login-key")) return {net::ensure_secret(data / net::login_key_file)};
  std::vector<std::string> keys;
  for (const auto& file : call.get<std::vector<std::string>>("login-key"))
    keys.push_back(net::read_login_key(file));
  return keys;
}

// All that matters is in the database, and a thread may be stuck waiting for that, or in a room.
[[noreturn]] void end_process(int status) {
  finish_node_log();
  std::quick_exit(status);
}

LogStyle log_style_of(const Call& call) {
  if (call.get<bool>("log-json")) return LogStyle::json;
  return call.get<bool>("dev") ? LogStyle::indented : LogStyle::one_line;
}

int serve(const Call& call) {
  actors::Settings settings = read_node_settings(call);
  const std::chrono::seconds stop_time(call.number("stop-seconds", 1, 3600));
  const auto& content_folder = call.get<std::string>("content");
  const content::LoadedContent content = load_game(content_folder, call.kinds);
  const bool is_for_development = call.get<bool>("dev");

  const Signals signals{SIGINT, SIGTERM};
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  allow_most_sockets();
  start_node_log(settings.name, log_style_of(call));

  net::prepare_data_folder(settings.data);
  settings.sign_in.login_keys = read_login_keys(call, settings.data);
  const std::string token = net::ensure_secret(settings.data / net::admin_token_file);
  const auto& admin_host = call.get<std::string>("admin-bind");
  const std::uint16_t admin_port = settings.listen.port + admin_port_offset;
  Metrics metrics;
  admin::HttpServer operators(admin_host, admin_port);

  actors::Node node(settings, call.kinds, content, metrics);
  operators.start(
      admin::make_api({token, net::ensure_secret(settings.data / net::backend_token_file),
                       node.database(), std::filesystem::absolute(content_folder),
                       pages_folder() / "console", call.kinds, metrics, settings.name}));
  // The probes are answered meanwhile, so nobody restarts a node for waiting.
  while (!node.try_to_join()) {
    if (signals.wait(actors::Node::check_interval) >= 0) end_process(EXIT_SUCCESS);
  }
  std::optional<admin::Listing> listing(std::in_place, settings.data, admin_host, admin_port);
  std::optional<Reloader> reloader;
  if (is_for_development) reloader.emplace(node, settings, call.kinds, content_folder);
  std::cout << fmt::format("ready: {} on {}:{}\n", settings.name, settings.listen.host,
                           settings.listen.port)
            << std::flush;
  if (is_for_development && settings.is_gateway) spdlog::info("play at {}", page_url(settings));

  while (signals.wait(actors::Node::check_interval) < 0) {
    if (!node.check_health()) end_process(EXIT_FAILURE);
  }
  Signals::release(SIGINT);
  listing.reset();
  reloader.reset();
  const bool has_left = node.stop(stop_time);
  if (!has_left) {
    spdlog::error("stopping after {} s without a full drain; rooms resume from their last commit",
                  stop_time.count());
  }
  end_process(has_left ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Run one node",
          .describe_options = describe_node_options,
          .run = serve,
          .details = "Nodes that share a store form a cluster. SIGTERM drains the node first.\n"};
}

}  // namespace troupe::cli
