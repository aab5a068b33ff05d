#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <iostream>

#include "actors/node.hpp"
#include "admin/api.hpp"
#include "admin/client.hpp"
#include "cli/folders.hpp"
#include "cli/logging.hpp"
#include "cli/node_options.hpp"
#include "cli/reloader.hpp"
#include "cli/signals.hpp"
#include "net/login_token.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

void raise_descriptor_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

std::vector<std::string> read_login_keys(const Arguments& args, const std::filesystem::path& data) {
  if (!args.has("login-key")) return {net::ensure_secret(data / net::login_key_file)};
  std::vector<std::string> keys;
  for (const auto& file : args.get<std::vector<std::string>>("login-key"))
    keys.push_back(net::read_login_key(file));
  return keys;
}

// Exits without destructors. Everything that matters is in the database, and a thread may be stuck
// in a query or in a room's code.
[[noreturn]] void end_process(int status) {
  finish_node_log();
  std::quick_exit(status);
}

LogStyle log_style_of(const Arguments& args) {
  if (args.get<bool>("log-json")) return LogStyle::json;
  return args.get<bool>("dev") ? LogStyle::indented : LogStyle::one_line;
}

int serve(const Arguments& args) {
  actors::Settings settings = read_node_settings(args);
  const std::chrono::seconds stop_time(args.number("stop-seconds", 1, 3600));
  const auto& content_folder = args.get<std::string>("content");
  const content::LoadedContent content = load_game(content_folder, args.kinds);
  const bool is_for_development = args.get<bool>("dev");

  const Signals signals{SIGINT, SIGTERM};
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  raise_descriptor_limit();
  start_node_log(settings.name, log_style_of(args));

  net::prepare_data_folder(settings.data);
  settings.sign_in.login_keys = read_login_keys(args, settings.data);
  const std::string token = net::ensure_secret(settings.data / net::admin_token_file);
  const auto& admin_host = args.get<std::string>("admin-bind");
  const std::uint16_t admin_port = settings.listen.port + admin_port_offset;
  Metrics metrics;
  admin::HttpServer admin_server(admin_host, admin_port);

  actors::Node node(settings, args.kinds, content, metrics);
  admin_server.start(
      admin::make_api({token, net::ensure_secret(settings.data / net::backend_token_file),
                       node.database(), std::filesystem::absolute(content_folder),
                       pages_folder() / "console", args.kinds, metrics, settings.name}));
  // The admin port already answers /healthz, so a supervisor does not restart a node that waits
  // here.
  while (!node.try_to_join()) {
    if (signals.wait(actors::Node::check_interval) >= 0) end_process(EXIT_SUCCESS);
  }
  std::optional<admin::AddressFile> address_file(std::in_place, settings.data, admin_host,
                                                 admin_port);
  std::optional<Reloader> reloader;
  if (is_for_development) reloader.emplace(node, settings, args.kinds, content_folder);
  std::cout << fmt::format("ready: {} on {}:{}\n", settings.name, settings.listen.host,
                           settings.listen.port)
            << std::flush;
  if (is_for_development && settings.is_gateway) spdlog::info("play at {}", page_url(settings));

  while (signals.wait(actors::Node::check_interval) < 0) {
    if (!node.check_health()) end_process(EXIT_FAILURE);
  }
  // A second Ctrl-C ends the process at once.
  Signals::release(SIGINT);
  address_file.reset();
  reloader.reset();
  const bool has_drained = node.stop(stop_time);
  if (!has_drained) {
    spdlog::error("stopping after {} s without a full drain; rooms resume from their last commit",
                  stop_time.count());
  }
  end_process(has_drained ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Run one node.",
          .details =
              "Nodes that share a database form a cluster. On SIGTERM or Ctrl-C, the node first "
              "hands its rooms and clients to the other nodes.",
          .options = node_options,
          .run = serve};
}

}  // namespace troupe::cli
