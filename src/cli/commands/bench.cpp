#include <fmt/format.h>

#include <csignal>
#include <iostream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bots/search.hpp"
#include "bots/swarm.hpp"
#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "cli/terminal_text.hpp"
#include "core/crypto.hpp"
#include "core/files.hpp"
#include "troupe/core.hpp"

namespace troupe::cli {
namespace {

constexpr int max_bench_sessions = 1'000'000;
constexpr std::size_t max_prefix_size = 16;

volatile std::sig_atomic_t bench_interrupted = 0;

OptionGroup bench_player_options() {
  return {
      "The players",
      {option_with_default<std::string>(
           "connect", "ADDRESSES",
           "The nodes to connect to, separated by commas. Each is HOST:PORT for TCP, or the same "
           "after tls://, udp://, ws:// or wss://.",
           "127.0.0.1:7700"),
       option_with_default<std::string>("ca", "FILE",
                                        "The authorities that TLS trusts, in PEM form.", "",
                                        "those of the system"),
       option_with_default<std::string>("workload", "NAME",
                                        "What the players do: `rooms`, `crowd`, `solo`, `churn`, "
                                        "`tour`, or the path of a workload file.",
                                        "rooms"),
       option_with_default("sessions", "COUNT", "How many players to simulate.", 100),
       option("prefix", "TEXT", "The beginning of each player's name.", "a new one for each run"),
       option("tokens", "FILE", "A login token for each player, one on each line.",
              "log in as guests"),
       option("tickets", "FILE",
              "An entry ticket for each player, one on each line. Each player then visits one "
              "room.")}};
}

OptionGroup bench_run_options() {
  return {"The run",
          {option<double>("seconds", "SECONDS", "How long to measure. 0 means until Ctrl-C.",
                          "what the workload says"),
           option_with_default("ramp", "SECONDS", "Spread the logins over this time.", 0.0, "0"),
           option<int>("at-once", "COUNT",
                       "How many players may be joining at the same time. With this option, the "
                       "run also waits for players who were told `busy`.",
                       "256"),
           option_with_default("warm-up", "SECONDS",
                               "The time from the last join until measuring begins.", 1.0, "1"),
           flag("verify", "Compare each player's mirror of its room with fresh snapshots."),
           option<double>("max-p99-ms", "MILLISECONDS",
                          "Search for the most players, up to --sessions, whose 99th percentile of "
                          "latency is within this."),
           option<std::vector<int>>("server-pid", "PID",
                                    "Measure the CPU and the memory of this local process. Repeat "
                                    "the option for several processes.")}};
}

OptionGroup bench_report_options() {
  return {"The report",
          {flag("json", "Print the report as JSON."),
           option("report", "FILE", "Also write the report to FILE, as an HTML page."),
           option("rewards", "FILE", "Write the rewards that each account was told of to FILE."),
           flag("merge", "Simulate no players, and merge the JSON reports in the REPORT files."),
           flag("quiet", "Show no progress.")}};
}

OptionGroups bench_options() {
  return {bench_player_options(), bench_run_options(), bench_report_options()};
}

bots::TimeSpan seconds_option(const Arguments& args, const char* option) {
  const double seconds = args.get<double>(option);
  if (seconds >= 0 && seconds <= 1e6) return bots::from_seconds(seconds);
  throw UsageError(fmt::format("--{} must be from 0 to 1000000, not {}", option, seconds));
}

std::string bench_prefix(const Arguments& args) {
  if (!args.has("prefix")) return "bot" + hex_of(secure_random_bytes(3));
  const auto& prefix = args.get<std::string>("prefix");
  if (prefix.size() <= max_prefix_size) return prefix;
  throw UsageError(fmt::format("--prefix can have {} bytes at most", max_prefix_size));
}

std::vector<std::string> read_one_per_session(const Arguments& args, const char* option,
                                              int sessions) {
  if (!args.has(option)) return {};
  std::istringstream lines(read_file(args.get<std::string>(option)));
  std::vector<std::string> words(std::istream_iterator<std::string>(lines), {});
  if (std::ssize(words) >= sessions) return words;
  throw UsageError(
      fmt::format("--{0} has {1} {0} for {2} sessions", option, words.size(), sessions));
}

void show_progress(const char* phase, const bots::Sample& sample) {
  fmt::print(stderr, "{:4.0f} s  {:<10} {:6} players  {:5.1f} frames/s  p99 {:6.1f} ms\n",
             sample.second, phase, sample.players, sample.frames / std::max(1.0, sample.players),
             sample.p99_ms);
}

bots::RunOptions read_run_options(const Arguments& args) {
  bots::RunOptions options;
  try {
    options.gateways =
        bots::parse_gateways(args.get<std::string>("connect"), args.get<std::string>("ca"));
    options.workload =
        bots::load_workload(args.get<std::string>("workload"), conf_folder() / "workloads");
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  options.sessions = args.number("sessions", 1, max_bench_sessions);
  if (args.has("at-once")) options.concurrent_joins = args.number("at-once", 1, max_bench_sessions);
  options.ramp = seconds_option(args, "ramp");
  options.warm_up = seconds_option(args, "warm-up");
  options.length = args.has("seconds") ? seconds_option(args, "seconds")
                                       : bots::from_seconds(options.workload.seconds);
  options.verify = args.get<bool>("verify");
  options.prefix = bench_prefix(args);
  options.tokens = read_one_per_session(args, "tokens", options.sessions);
  options.tickets = read_one_per_session(args, "tickets", options.sessions);
  if (args.has("server-pid")) options.server_pids = args.get<std::vector<int>>("server-pid");
  options.interrupted = [] { return bench_interrupted != 0; };
  if (!args.get<bool>("quiet")) options.progress = show_progress;
  return options;
}

bots::Report search_bench(const Arguments& args, bots::RunOptions options) {
  if (options.length == bots::TimeSpan{}) throw UsageError("--max-p99-ms needs --seconds above 0");
  if (args.has("rewards") || args.has("tickets")) {
    throw UsageError("--rewards and --tickets are for one run, not for a search");
  }
  const auto run = [&](int sessions) -> std::optional<bots::Report> {
    if (!args.get<bool>("quiet")) fmt::print(stderr, "trying {} players\n", sessions);
    options.sessions = sessions;
    bots::Report report = bots::run_swarm(options).report;
    if (options.interrupted()) return std::nullopt;
    return report;
  };
  return bots::search_capacity(options.sessions, args.get<double>("max-p99-ms"), run);
}

bots::Report run_bench_players(const Arguments& args) {
  if (!args.operands.empty()) throw UsageError(fmt::format("unexpected '{}'", args.operands[0]));
  const bots::RunOptions options = read_run_options(args);
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { bench_interrupted = 1; });
  if (args.has("max-p99-ms")) return search_bench(args, options);

  const auto [report, rewards] = bots::run_swarm(options);
  if (args.has("rewards")) {
    write_file(args.get<std::string>("rewards"), nlohmann::json(rewards).dump(2) + "\n");
  }
  return report;
}

bots::Report read_bench_report(const std::string& file) {
  try {
    return nlohmann::ordered_json::parse(read_file(file)).get<bots::Report>();
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(
        fmt::format("{} is not a report from `bench --json`: {}", file, error.what()));
  }
}

bots::Report merge_bench(const std::vector<std::string>& files) {
  if (files.empty()) throw UsageError("--merge needs the files of JSON reports");
  bots::Report merged = read_bench_report(files.front());
  for (const std::string& file : std::span(files).subspan(1)) merged.merge(read_bench_report(file));
  return merged;
}

int run_bench(const Arguments& args) {
  const bots::Report report =
      args.get<bool>("merge") ? merge_bench(args.operands) : run_bench_players(args);

  if (args.get<bool>("json")) {
    std::cout << json_for_terminal(nlohmann::ordered_json(report)) << '\n';
    for (const std::string& fault : report.not_done) fmt::print(stderr, "not done: {}\n", fault);
  } else {
    for (const auto& [label, value] : text_summary(report)) fmt::print("{:<15}{}\n", label, value);
  }
  if (args.has("report")) write_file(args.get<std::string>("report"), html_page(report));
  const bool has_served_nobody =
      report.search ? report.search->max_sessions == 0 : report.outcomes.sessions == 0;
  return report.failed() || has_served_nobody ? 1 : 0;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .operands = {"[REPORT...]"},
          .summary = "Load a cluster with simulated players, and report what they saw.",
          .details =
              "The command exits with 1 if a player met an error, or if no player got in. REPORT "
              "files are only for --merge.",
          .options = bench_options,
          .run = run_bench};
}

}  // namespace troupe::cli
