#include <fmt/format.h>

#include <csignal>
#include <iostream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bots/search.hpp"
#include "bots/swarm.hpp"
#include "cli/command.hpp"
#include "core/files.hpp"
#include "troupe/core.hpp"

namespace troupe::cli {
namespace {

constexpr int max_bench_sessions = 1'000'000;
constexpr std::size_t max_prefix_size = 16;

volatile std::sig_atomic_t bench_interrupted = 0;

void describe_bench(po::options_description_easy_init add) {
  add("connect", po::value<std::string>()->default_value("127.0.0.1:7700"),
      "gateways, separated by commas: HOST:PORT, bare or after tls://, udp://, ws:// or wss://");
  add("ca", po::value<std::string>()->default_value("", "the system's"),
      "a PEM file of the authorities that TLS trusts");
  add("workload", po::value<std::string>()->default_value("rooms"),
      "a file, or rooms, crowd, solo, churn or tour");
  add("sessions", po::value<int>()->default_value(100), "how many players");
  add("seconds", po::value<double>(),
      "how long to measure; 0 is until interrupted (default: the workload's)");
  add("ramp", po::value<double>()->default_value(0), "spread the logins over so many seconds");
  add("at-once", po::value<int>(),
      "how many may be joining at a time; the run then waits for those told `busy` (default: 256)");
  add("warm-up", po::value<double>()->default_value(1), "seconds from the last join to measuring");
  add("verify", po::bool_switch(), "compare each player's mirror with fresh snapshots");
  add("max-p99-ms", po::value<double>(),
      "search for the most players, up to --sessions, whose p99 latency is within this");
  add("prefix", po::value<std::string>(), "begins the players' names (default: new for each run)");
  add("tokens", po::value<std::string>(), "a file with a login token for each player, one a line");
  add("tickets", po::value<std::string>(), "the same with entry tickets; each player has one stay");
  add("server-pid", po::value<std::vector<int>>(),
      "measure the CPU and memory of this local process; may be repeated");
  add("merge", po::bool_switch(), "play nothing, and merge the JSON reports given as operands");
  add("json", po::bool_switch(), "print the report as JSON");
  add("report", po::value<std::string>(), "also write the report as an HTML page to this file");
  add("rewards", po::value<std::string>(), "write each account's announced rewards to this file");
  add("quiet", po::bool_switch(), "show no progress");
}

bots::TimeSpan seconds_option(const Call& call, const char* option) {
  const double seconds = call.get<double>(option);
  if (seconds >= 0 && seconds <= 1e6) return bots::from_seconds(seconds);
  throw WrongCall(fmt::format("--{} must be from 0 to 1000000, not {}", option, seconds));
}

std::string bench_prefix(const Call& call) {
  if (!call.has("prefix")) return "bot" + hex_of(secure_random_bytes(3));
  const auto& prefix = call.get<std::string>("prefix");
  if (prefix.size() <= max_prefix_size) return prefix;
  throw WrongCall(fmt::format("--prefix can have {} bytes at most", max_prefix_size));
}

std::vector<std::string> one_for_each(const Call& call, const char* option, int sessions) {
  if (!call.has(option)) return {};
  std::istringstream lines(read_file(call.get<std::string>(option)));
  std::vector<std::string> words(std::istream_iterator<std::string>(lines), {});
  if (std::ssize(words) >= sessions) return words;
  throw WrongCall(
      fmt::format("--{0} has {1} {0} for {2} sessions", option, words.size(), sessions));
}

void show_progress(const char* phase, const bots::Sample& sample) {
  fmt::print(stderr, "{:4.0f} s  {:<10} {:6} players  {:5.1f} frames/s  p99 {:6.1f} ms\n",
             sample.second, phase, sample.players, sample.frames / std::max(1.0, sample.players),
             sample.p99_ms);
}

bots::RunOptions bench_options(const Call& call) {
  bots::RunOptions options;
  try {
    options.gateways =
        bots::parse_gateways(call.get<std::string>("connect"), call.get<std::string>("ca"));
    options.workload =
        bots::load_workload(call.get<std::string>("workload"), conf_folder() / "workloads");
  } catch (const std::invalid_argument& error) {
    throw WrongCall(error.what());
  }
  options.sessions = call.number("sessions", 1, max_bench_sessions);
  if (call.has("at-once")) options.concurrent_joins = call.number("at-once", 1, max_bench_sessions);
  options.ramp = seconds_option(call, "ramp");
  options.warm_up = seconds_option(call, "warm-up");
  options.length = call.has("seconds") ? seconds_option(call, "seconds")
                                       : bots::from_seconds(options.workload.seconds);
  options.verify = call.get<bool>("verify");
  options.prefix = bench_prefix(call);
  options.tokens = one_for_each(call, "tokens", options.sessions);
  options.tickets = one_for_each(call, "tickets", options.sessions);
  if (call.has("server-pid")) options.server_pids = call.get<std::vector<int>>("server-pid");
  options.interrupted = [] { return bench_interrupted != 0; };
  if (!call.get<bool>("quiet")) options.progress = show_progress;
  return options;
}

bots::Report search_bench(const Call& call, bots::RunOptions options) {
  if (options.length == bots::TimeSpan{}) throw WrongCall("--max-p99-ms needs --seconds above 0");
  if (call.has("rewards") || call.has("tickets")) {
    throw WrongCall("--rewards and --tickets are for one run, not for a search");
  }
  const auto run = [&](int sessions) -> std::optional<bots::Report> {
    if (!call.get<bool>("quiet")) fmt::print(stderr, "trying {} players\n", sessions);
    options.sessions = sessions;
    bots::Report report = bots::run_swarm(options).report;
    if (options.interrupted()) return std::nullopt;
    return report;
  };
  return bots::search_capacity(options.sessions, call.get<double>("max-p99-ms"), run);
}

bots::Report play_bench(const Call& call) {
  if (!call.operands.empty()) throw WrongCall(fmt::format("unexpected '{}'", call.operands[0]));
  const bots::RunOptions options = bench_options(call);
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { bench_interrupted = 1; });
  if (call.has("max-p99-ms")) return search_bench(call, options);

  const auto [report, rewards] = bots::run_swarm(options);
  if (call.has("rewards")) {
    write_file(call.get<std::string>("rewards"), nlohmann::json(rewards).dump(2) + "\n");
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
  if (files.empty()) throw WrongCall("--merge needs the files of JSON reports");
  bots::Report merged = read_bench_report(files.front());
  for (const std::string& file : std::span(files).subspan(1)) merged.merge(read_bench_report(file));
  return merged;
}

int run_bench(const Call& call) {
  const bots::Report report =
      call.get<bool>("merge") ? merge_bench(call.operands) : play_bench(call);

  if (call.get<bool>("json")) {
    std::cout << nlohmann::ordered_json(report).dump(-1, ' ', false,
                                                     nlohmann::json::error_handler_t::replace)
              << '\n';
    for (const std::string& fault : report.not_done) fmt::print(stderr, "not done: {}\n", fault);
  } else {
    for (const auto& [label, value] : text_summary(report)) fmt::print("{:<15}{}\n", label, value);
  }
  if (call.has("report")) write_file(call.get<std::string>("report"), html_page(report));
  const bool served_none =
      report.search ? report.search->max_sessions == 0 : report.outcomes.sessions == 0;
  return report.failed() || served_none ? 1 : 0;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .operands = "[REPORT.json...]",
          .summary = "Load a cluster with simulated players and report what they saw",
          .max_operands = 10'000,
          .describe_options = describe_bench,
          .run = run_bench};
}

}  // namespace troupe::cli
