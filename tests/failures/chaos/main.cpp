// The program behind `./dev chaos`: it injects faults into a cluster under load, and then audits
// it.
#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <cmath>
#include <iostream>
#include <random>

#include "failures/chaos/fault_injector.hpp"
#include "failures/chaos/game.hpp"
#include "failures/support/audit.hpp"

namespace troupe::harness {
namespace {

namespace po = boost::program_options;

struct Plan {
  std::uint64_t seed = std::random_device()();
  std::string game = "basic";
  int seconds = 60;
  int bots = 100;
  int storm = 500;
  std::string store = "sqlite";
  bool udp = false;
  double database_ms = bots::to_seconds(default_round_trip()) * 1000;
};

/// Gives nothing if only the help was asked for.
std::optional<Plan> read_plan(int argc, char** argv) {
  Plan plan;
  po::options_description options("usage: ./dev chaos [OPTION...]");
  auto add = options.add_options();
  add("seed", po::value(&plan.seed), "chooses the faults and their order (default: at random)");
  add("game", po::value(&plan.game)->default_value(plan.game),
      "basic, which has no scripts, or sample");
  add("seconds", po::value(&plan.seconds)->default_value(plan.seconds), "how long faults go on");
  add("bots", po::value(&plan.bots),
      "how many play meanwhile (default: 100, or 24 in the sample game)");
  add("storm", po::value(&plan.storm)->default_value(plan.storm),
      "how many log in at once in a storm");
  add("store", po::value(&plan.store)->default_value(plan.store), "sqlite or postgresql");
  add("database-ms", po::value(&plan.database_ms)->default_value(plan.database_ms),
      "the round trip to PostgreSQL; giving it chooses that store");
  add("udp", po::bool_switch(&plan.udp), "the bots log in over TLS and play over UDP");
  add("help", "show this");
  po::variables_map given;
  po::store(po::command_line_parser(argc, argv).options(options).positional({}).run(), given);
  po::notify(given);
  if (given.contains("help")) {
    std::cout << options;
    return std::nullopt;
  }
  if (!given["database-ms"].defaulted() && given["store"].defaulted()) plan.store = "postgresql";
  if (std::isnan(plan.database_ms) || plan.database_ms < 0 || plan.database_ms > 1000) {
    throw po::error("--database-ms must be from 0 to 1000");
  }
  if (plan.store != "sqlite" && plan.store != "postgresql") {
    throw po::error("--store must be sqlite or postgresql");
  }
  if (plan.game != "basic" && plan.game != "sample") {
    throw po::error("--game must be basic or sample");
  }
  if (plan.game == "sample" && !given.contains("bots")) plan.bots = 24;
  if (plan.seconds < 1 || plan.bots < 4 || plan.storm < 1) {
    throw po::error("it takes at least 1 second, 4 bots and a storm of 1");
  }
  return plan;
}

// The faults go on past their time until the bots have played every part of the game under them.
void cause_faults(FaultInjector& injector, Game& game, TimeSpan length) {
  const auto end = Clock::now() + length;
  while ((game.needs_more_time() && Clock::now() < end + 90s) || Clock::now() < end) {
    injector.inject();
  }
  injector.wait_for_storm();
}

void run_chaos(const Plan& plan) {
  const bool is_sample = plan.game == "sample";
  const ContentCopy content;
  // The audit needs every history. The database's processes see a step of the clock at different
  // moments, so a room that has just ended can look hours old.
  const std::chrono::seconds history = plan.seconds * 1s + 3h;
  Words options{"--history-seconds", std::to_string(history.count())};
  if (is_sample) {
    add_probes(content);
    // Services then fall asleep after a second.
    options = options + Words{"--empty-room-seconds", "1"};
  }
  Testbed bed({.nodes = 0,
               .store = plan.store == "sqlite" ? Store::sqlite : Store::postgresql,
               .options = options,
               .content = is_sample ? content.path().string() : test_content,
               .rebalances = true,
               .round_trip = std::chrono::microseconds(std::llround(plan.database_ms * 1000)),
               .over_udp = plan.udp});
  FaultInjector injector(bed, {plan.seed, plan.storm, plan.database_ms > 0});
  const auto game =
      is_sample ? play_sample_game(bed, plan.bots, plan.seed) : play_basic_game(bed, plan.bots);
  cause_faults(injector, *game, plan.seconds * 1s);

  Faults faults;
  bed.wait_until_linked();
  if (!eventually([&] { return bed.count("rooms WHERE is_running = 0 AND epoch > 1") == 0; },
                  60s)) {
    faults.emplace_back("some rooms did not run again");
  }
  faults = faults + game->stop();
  faults = faults + audit(bed) + audit_kills(bed);
  injector.expect_no_other_deaths();
  if (!faults.empty()) throw std::runtime_error(fmt::format("{}", fmt::join(faults, "\n")));
  fmt::print("passed: {} faults, {} ledger entries, {}\n", injector.faults(), bed.count("ledger"),
             game->summary());
}

int run_and_report(const Plan& plan) {
  std::string call =
      fmt::format("./dev chaos --game {} --seed {} --seconds {} --bots {} --storm {} --store {}",
                  plan.game, plan.seed, plan.seconds, plan.bots, plan.storm, plan.store);
  if (plan.store == "postgresql") call += fmt::format(" --database-ms {}", plan.database_ms);
  if (plan.udp) call += " --udp";
  fmt::print(stderr, "{}\n", call);
  try {
    run_chaos(plan);
    return 0;
  } catch (const std::exception& error) {
    fmt::print("{}\nfailed: {}\n", error.what(), call);
    return 1;
  }
}

}  // namespace
}  // namespace troupe::harness

int main(int argc, char** argv) {
  try {
    const auto plan = troupe::harness::read_plan(argc, argv);
    return plan ? troupe::harness::run_and_report(*plan) : 0;
  } catch (const std::exception& error) {
    std::cerr << "chaos: " << error.what() << '\n';
    return 2;
  }
}
