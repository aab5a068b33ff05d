#include "failures/support/crowd.hpp"

#include <fmt/format.h>

#include "core/files.hpp"

namespace troupe::harness {
namespace {

std::string find_workload(const std::string& name) {
  const std::string file = TROUPE_SOURCE_DIR "/tests/fixtures/workloads/" + name + ".jsonc";
  return std::filesystem::exists(file) ? file : name;
}

}  // namespace

Crowd::Crowd(Testbed& bed, const std::string& workload, int bots)
    : bed_(bed),
      bots_(bots),
      bench_(
          bed.bench_command({"--workload", find_workload(workload), "--sessions",
                             std::to_string(bots), "--seconds", "0", "--warm-up", "0", "--prefix",
                             "bot", "--rewards", bed.file("rewards"), "--verify", "--quiet"})) {
  const auto all_have_sat = [&] {
    if (!bench_.running()) throw std::runtime_error("the bots stopped: " + bench_.err());
    return bed.count("accounts WHERE name LIKE 'bot-%' AND stay + has_entered > 1") == bots;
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
  if (allowed == Loss::nothing) expect("lost_inputs", 0);

  const Json announced = Json::parse(read_file(bed_.file("rewards")));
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
