#include "failures/support/crowd.hpp"

#include <fmt/format.h>

#include "core/files.hpp"

namespace troupe::harness {
namespace {

std::string find_workload(const std::string& name) {
  const std::string file = TROUPE_SOURCE_DIR "/tests/fixtures/workloads/" + name + ".jsonc";
  return std::filesystem::exists(file) ? file : name;
}

Words crowd_command(Testbed& bed, const CrowdOptions& options, Words arguments) {
  arguments =
      arguments + Words{"--seconds", "0", "--warm-up", "0", "--prefix", options.prefix, "--quiet"};
  if (options.verifies) arguments.emplace_back("--verify");
  if (options.gateways.empty()) return bed.bench_command(arguments);
  Words addresses;
  for (const bots::Gateway& gateway : options.gateways) addresses.push_back(to_string(gateway));
  const std::string list = fmt::format("{}", fmt::join(addresses, ","));
  return troupe_with(Words{"bench", "--json", "--connect", list} + arguments);
}

}  // namespace

Crowd::Crowd(Testbed& bed, const std::string& workload, int bots, const CrowdOptions& options)
    : bed_(bed),
      bots_(bots),
      rewards_file_(bed.file(options.prefix + "-rewards")),
      bench_(crowd_command(bed, options,
                           {"--workload", find_workload(workload), "--sessions",
                            std::to_string(bots), "--rewards", rewards_file_})) {
  const std::string seated =
      fmt::format("accounts WHERE name LIKE '{}-%' AND visit + has_entered > 1", options.prefix);
  const auto all_have_sat = [&] {
    if (!bench_.running()) throw std::runtime_error("the bots stopped: " + bench_.err());
    pass_time(50ms);  // The query reads every account.
    return bed.count(seated) == bots;
  };
  wait_for("the bots to enter", all_have_sat, 60s);
}

Faults Crowd::stop(Loss allowed) {
  report_ = bench_.terminate().json();
  Faults faults;
  const auto expect = [&](const char* key, const Json& value) {
    if (report_.at(key) == value) return;
    faults.push_back(fmt::format("the bots report {} {}", key, report_.at(key).dump()));
  };
  expect("sessions", bots_);
  expect("error_reasons", Json::object());
  expect("mismatches", 0);
  expect("repeated_inputs", 0);
  if (bed_.node(0).gateway().scheme == bots::Scheme::udp) expect("udp_players", bots_);
  if (allowed == Loss::nothing) expect("lost_inputs", 0);

  const Json announced = Json::parse(read_file(rewards_file_));
  for (const auto& [account, items] : announced.items()) {
    for (const auto& [item, told] : items.items()) {
      const std::int64_t held = bed_.balance(account, item);
      if (held >= told.get<std::int64_t>()) continue;
      faults.push_back(
          fmt::format("{} was told of {} {} and has {}", account, told.dump(), item, held));
    }
  }
  return faults;
}

}  // namespace troupe::harness
