#include <fmt/format.h>
#include <unistd.h>

#include <deque>
#include <iostream>
#include <set>

#include "admin/client.hpp"
#include "cli/child_process.hpp"
#include "cli/node_options.hpp"
#include "cli/signals.hpp"
#include "cli/terminal_text.hpp"
#include "cli/text_table.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

using namespace std::chrono_literals;

constexpr int ports_per_node = 10;

/// Prints each node's stats, with the rates since the previous call.
class StatsPrinter {
 public:
  void show(const std::filesystem::path& data) {
    nlohmann::ordered_json nodes;
    try {
      nodes = admin::Client::for_data_folder(data).get({"status"}).at("nodes");
    } catch (const std::exception& error) {
      std::cerr << escape_for_terminal(error.what()) << '\n';
      return;
    }
    for (auto& node : nodes) {
      auto& before = last_[node["name"].get<std::string>()];
      // A node reports its stats when it renews its lease. This sum therefore changes with the time
      // of that report, and not with the time of this request.
      node["at_ms"] = node["uptime_ms"].get<std::int64_t>() + node["lease_ms"].get<std::int64_t>();
      const auto gain = [&](const char* key) {
        return node[key].get<std::int64_t>() - before.value(key, std::int64_t{0});
      };
      if (before.is_null()) before = node;
      const std::int64_t ms = std::max<std::int64_t>(1, gain("at_ms"));
      node["ticks/s"] = gain("ticks") * 1000 / ms;
      node["frames/s"] = gain("frames") * 1000 / ms;
      node["kB/s"] = gain("bytes_sent") / ms;
      before = node;
    }
    std::cout << '\n'
              << text_table(nodes, {"name", "pid", "state", "sessions", "rooms", "players",
                                    "ticks/s", "frames/s", "kB/s"})
              << std::flush;
  }

 private:
  std::map<std::string, nlohmann::ordered_json> last_;
};

/// The command line of one node. It has the options that this command was given.
std::vector<std::string> serve_arguments(const Arguments& args, int port) {
  const std::set<std::string> not_passed_on{"nodes", "bots", "watch", "port"};
  std::vector<std::string> arguments{"serve", "--port", std::to_string(port)};
  for (const po::option& given : args.command_line) {
    if (not_passed_on.contains(given.string_key)) continue;
    arguments.insert(arguments.end(), given.original_tokens.begin(), given.original_tokens.end());
  }
  return arguments;
}

/// Waits until the nodes have links to each other, but only for a few seconds.
void wait_for_links(const std::filesystem::path& data, int first_port, int count) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    const auto status = admin::Client::for_data_folder(data).get({"status"});
    const auto linked = std::ranges::count_if(status.at("nodes"), [&](const auto& node) {
      return node["port"] >= first_port && node["links"] >= count - 1;
    });
    if (linked >= count) return;
    usleep(25'000);
  }
}

// The token is a secret, so it is shown only to a person at a terminal.
void show_pages(const Arguments& args, const actors::Settings& settings) {
  const std::string key =
      isatty(STDOUT_FILENO) == 1
          ? "#token=" + net::read_secret(settings.data / net::admin_token_file)
          : fmt::format("  (its token is in {})", (settings.data / net::admin_token_file).string());
  std::cout << fmt::format("play:    {}\nconsole: http://{}:{}/{}\n", page_url(settings),
                           args.get<std::string>("admin-bind"),
                           settings.listen.port + admin_port_offset, key)
            << std::flush;
}

/// Says which nodes have ended since the last call. Returns whether any still runs.
bool report_exits(std::deque<ChildProcess>& nodes, const std::vector<std::string>& addresses) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (const auto exit_description = nodes[i].take_exit_description()) {
      std::cerr << fmt::format("troupe: the node on {} {}\n", addresses[i], *exit_description);
    }
  }
  return std::ranges::any_of(nodes, &ChildProcess::is_running);
}

int run_cluster(const Arguments& args) {
  const actors::Settings settings = read_node_settings(args);
  const int count =
      args.number("nodes", 1, std::min(100, (65535 - settings.listen.port) / ports_per_node));
  const int bot_count = args.number("bots", 0, 100'000);
  if (args.has("name")) throw UsageError("--name is for one node; these are named by their ports");
  if (bot_count > 0 && !settings.allows_guests) throw UsageError("--bots needs --guests");

  const Signals signals{SIGINT, SIGTERM, SIGHUP, SIGCHLD};
  std::deque<ChildProcess> nodes;
  std::vector<std::string> addresses;
  for (int i = 0; i < count; ++i) {
    const int port = settings.listen.port + ports_per_node * i;
    // A node that cannot start says why itself.
    if (!nodes.emplace_back(serve_arguments(args, port)).wait_for_output()) return EXIT_FAILURE;
    addresses.push_back(fmt::format("{}:{}", settings.advertised.host, port));
  }
  wait_for_links(settings.data, settings.listen.port, count);
  const std::string all = fmt::format("{}", fmt::join(addresses, ","));
  std::cout << fmt::format("ready: {} nodes on {}\n", count, all);
  show_pages(args, settings);

  std::optional<ChildProcess> bots;
  if (bot_count > 0) {
    bots.emplace(std::vector<std::string>{"bench", "--connect", all, "--workload", "tour",
                                          "--sessions", std::to_string(bot_count), "--seconds", "0",
                                          "--quiet"});
  }
  StatsPrinter watch;
  for (int signal = -1; signal < 0 || signal == SIGCHLD; signal = signals.wait(2s)) {
    if (!report_exits(nodes, addresses)) return EXIT_FAILURE;
    if (args.get<bool>("watch")) watch.show(settings.data);
  }
  bots.reset();
  std::ranges::for_each(nodes, &ChildProcess::ask_to_stop);
  return EXIT_SUCCESS;
}

OptionGroups cluster_options() {
  OptionGroups groups = node_options();
  const OptionGroup own{
      "Options",
      {option_with_default("nodes", "COUNT", "How many nodes to run. Their ports are 10 apart.", 3),
       option_with_default("bots", "COUNT",
                           "How many simulated players keep playing. They need --guests.", 0),
       flag("watch", "Print each node's stats every 2 seconds.")}};
  groups.insert(groups.begin(), own);
  return groups;
}

}  // namespace

Command cluster_command() {
  return {.name = "cluster",
          .summary = "Run several nodes on this host.",
          .details =
              "Each node is a `troupe serve` process, and gets the options that you give here. If "
              "a node dies, the others go on. Ctrl-C stops them all.",
          .options = cluster_options,
          .run = run_cluster};
}

}  // namespace troupe::cli
