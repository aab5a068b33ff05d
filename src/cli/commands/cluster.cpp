#include <fmt/format.h>
#include <unistd.h>

#include <deque>
#include <iostream>
#include <set>

#include "admin/client.hpp"
#include "cli/child.hpp"
#include "cli/node_options.hpp"
#include "cli/signals.hpp"
#include "cli/text_table.hpp"
#include "net/secrets.hpp"

namespace troupe::cli {
namespace {

using namespace std::chrono_literals;

constexpr int ports_per_node = 10;

/// Prints each node's figures, with rates since the last time.
class ClusterWatch {
 public:
  void show(const std::filesystem::path& data) {
    nlohmann::ordered_json nodes;
    try {
      nodes = admin::Client::for_data_folder(data).get({"status"}).at("nodes");
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      return;
    }
    for (auto& node : nodes) {
      auto& before = last_[node["name"].get<std::string>()];
      // A node's figures are as old as its lease.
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

std::vector<std::string> serve_arguments(const Call& call, int port) {
  const std::set<std::string> not_passed_on{"nodes", "bots", "watch", "port"};
  std::vector<std::string> arguments{"serve", "--port", std::to_string(port)};
  for (const po::option& flag : call.flags) {
    if (not_passed_on.contains(flag.string_key)) continue;
    arguments.insert(arguments.end(), flag.original_tokens.begin(), flag.original_tokens.end());
  }
  return arguments;
}

/// Waits a few seconds at most for the nodes on these ports to have found each other.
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
void show_pages(const Call& call, const actors::Settings& settings) {
  const std::string key =
      isatty(STDOUT_FILENO) == 1
          ? "#token=" + net::read_secret(settings.data / net::admin_token_file)
          : fmt::format("  (its token is in {})", (settings.data / net::admin_token_file).string());
  std::cout << fmt::format("play:    {}\nconsole: http://{}:{}/{}\n", page_url(settings),
                           call.get<std::string>("admin-bind"),
                           settings.listen.port + admin_port_offset, key)
            << std::flush;
}

/// Says which nodes have ended since the last call. Returns whether any still runs.
bool report_endings(std::deque<Child>& nodes, const std::vector<std::string>& addresses) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (const auto ending = nodes[i].take_ending()) {
      std::cerr << fmt::format("troupe: the node on {} {}\n", addresses[i], *ending);
    }
  }
  return std::ranges::any_of(nodes, &Child::is_running);
}

int run_cluster(const Call& call) {
  const actors::Settings settings = read_node_settings(call);
  const int count =
      call.number("nodes", 1, std::min(100, (65535 - settings.listen.port) / ports_per_node));
  const int bot_count = call.number("bots", 0, 100'000);
  if (call.has("name")) throw WrongCall("--name is for one node; these are named by their ports");
  if (bot_count > 0 && !settings.allows_guests) throw WrongCall("--bots needs --guests");

  const Signals signals{SIGINT, SIGTERM, SIGHUP, SIGCHLD};
  std::deque<Child> nodes;
  std::vector<std::string> addresses;
  for (int i = 0; i < count; ++i) {
    const int port = settings.listen.port + ports_per_node * i;
    // A node that cannot start says why itself.
    if (!nodes.emplace_back(serve_arguments(call, port)).says_something()) return EXIT_FAILURE;
    addresses.push_back(fmt::format("{}:{}", settings.advertised.host, port));
  }
  wait_for_links(settings.data, settings.listen.port, count);
  const std::string all = fmt::format("{}", fmt::join(addresses, ","));
  std::cout << fmt::format("ready: {} nodes on {}\n", count, all);
  show_pages(call, settings);

  std::optional<Child> bots;
  if (bot_count > 0) {
    bots.emplace(std::vector<std::string>{"bench", "--connect", all, "--workload", "tour",
                                          "--sessions", std::to_string(bot_count), "--seconds", "0",
                                          "--quiet"});
  }
  ClusterWatch watch;
  for (int signal = -1; signal < 0 || signal == SIGCHLD; signal = signals.wait(2s)) {
    if (!report_endings(nodes, addresses)) return EXIT_FAILURE;
    if (call.get<bool>("watch")) watch.show(settings.data);
  }
  bots.reset();
  std::ranges::for_each(nodes, &Child::ask_to_stop);
  return EXIT_SUCCESS;
}

void describe_cluster_options(po::options_description_easy_init add) {
  add("nodes", po::value<int>()->default_value(3), "how many; each takes the next 10 ports");
  add("bots", po::value<int>()->default_value(0), "simulated players to keep playing");
  add("watch", po::bool_switch(), "print each node's figures every 2 seconds");
  describe_node_options(add);
}

}  // namespace

Command cluster_command() {
  return {.name = "cluster",
          .summary = "Run several nodes on this host",
          .describe_options = describe_cluster_options,
          .run = run_cluster,
          .details = "If a node dies, the others go on. Ctrl-C stops them all.\n"};
}

}  // namespace troupe::cli
