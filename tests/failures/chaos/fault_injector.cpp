#include "failures/chaos/fault_injector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "store/timing.hpp"

namespace troupe::harness {
namespace {

constexpr std::size_t first_nodes = 3;
constexpr std::size_t most_nodes = 5;
constexpr TimeSpan lease = store::Timing().lease;
constexpr const char* storm_workload = TROUPE_SOURCE_DIR "/tests/fixtures/workloads/halls.jsonc";

Words launcher_of(const WallClock& clock) {
  return WallClock::is_available ? clock.launcher() : Words();
}

}  // namespace

FaultInjector::FaultInjector(Testbed& bed, const Options& options)
    : bed_(bed), options_(options), random_{options.seed} {
  if (!bed.is_on_sqlite()) bed.postgres().restart({.launcher = launcher_of(clocks_.front())});
  while (bed.nodes().size() < first_nodes) start_new_node();
  bed.wait_until_linked();
}

void FaultInjector::inject() {
  // A new player gives up if no node answers, so the last node is spared until a storm is over.
  if (running_nodes() == 1) wait_for_storm();
  const std::vector<Fault> faults = possible_faults();
  (this->*faults[random_.below(faults.size())])();
  ++faults_;
  pass_time(1s + up_to(2s));
  expect_no_other_deaths();
}

std::vector<FaultInjector::Fault> FaultInjector::possible_faults() const {
  using Self = FaultInjector;
  const std::size_t running = running_nodes();
  const bool can_cut = options_.has_relays && !bed_.is_on_sqlite();
  std::vector faults{&Self::crash_and_restart, &Self::pause, &Self::start_storm};
  if (WallClock::is_available) faults.push_back(&Self::step_clock);
  if (can_cut) faults.push_back(&Self::cut_in_mid_write);
  if (can_cut && running > 1) faults.push_back(&Self::vanish_in_mid_write);
  if (running > 1) faults.insert(faults.end(), {&Self::kill, &Self::drain, &Self::terminate});
  faults.insert(faults.end(), most_nodes - running, &Self::add);
  return faults;
}

void FaultInjector::expect_no_other_deaths() {
  for (Node& node : bed_.nodes()) {
    if (node.process().running() || std::ranges::count(stopped_, &node) > 0) continue;
    throw std::runtime_error(
        fmt::format("{} ended by itself, with {}", node.name(), node.process().wait().exit_code));
  }
  deaths_.check();
}

void FaultInjector::kill() {
  kill_process(*stopped_.emplace_back(&choose_victim("kill")));
}

void FaultInjector::crash_and_restart() {
  Node& node = choose_victim("kill and restart");
  kill_process(node);
  node.start();
}

void FaultInjector::pause() {
  const TimeSpan length = up_to(6s);
  Node& node = choose_victim(fmt::format("pause for {:.1f} s", bots::to_seconds(length)));
  node.process().pause();
  wait_while_silent(node, length);
  node.process().resume();
}

// An operator may be refused, as when the only other node has just died.
void FaultInjector::drain() {
  const Node& node = choose_victim("drain and undrain");
  for (const char* action : {"drain", "undrain"}) {
    fmt::print(stderr, "{}", bed_.admin({action, node.name()}).err);
  }
}

void FaultInjector::terminate() {
  Node& node = *stopped_.emplace_back(&choose_victim("stop"));
  // A node that leaves marks itself dead.
  deaths_.excuse(node);
  if (const int code = node.process().terminate().exit_code; code != 0) {
    throw std::runtime_error(fmt::format("{} exited with {} after SIGTERM", node.name(), code));
  }
}

void FaultInjector::add() {
  if (stopped_.empty()) return narrate("add " + start_new_node().name());
  narrate("start " + stopped_.front()->name());
  stopped_.front()->start();
  stopped_.erase(stopped_.begin());
}

// The rest of the write arrives when the cut ends, however late that is.
void FaultInjector::cut_in_mid_write() {
  const TimeSpan length = up_to(6s);
  const Node& node =
      choose_victim(fmt::format("cut in mid-write for {:.1f} s", bots::to_seconds(length)));
  stall_in_mid_write(node);
  wait_while_silent(node, length);
  bed_.relay_of(node).heal();
}

// The database never hears that the process has died, so the other nodes must end its backends.
void FaultInjector::vanish_in_mid_write() {
  Node& node = *stopped_.emplace_back(&choose_victim("vanish in mid-write"));
  stall_in_mid_write(node);
  kill_process(node);
  bed_.wait_until_marked_dead(node);
  bed_.relay_of(node).cut();
  bed_.relay_of(node).heal();
}

void FaultInjector::step_clock() {
  const std::chrono::seconds by = random_.below(2) == 0 ? 10s : -1h;
  const std::size_t clock = random_.below(2) == 0 ? 0 : random_.below(clocks_.size());
  narrate(fmt::format("step by {:+} s the clock of {}", by.count(),
                      clock == 0 ? "the database" : bed_.node(clock - 1).name()));
  clocks_[clock].step(by);
}

// The storm goes on while the next faults happen.
void FaultInjector::start_storm() {
  wait_for_storm();
  const std::string size = std::to_string(options_.storm_size);
  narrate(fmt::format("log in {} players at once", size));
  storm_.emplace(bed_.bench_command({"--workload", storm_workload, "--sessions", size, "--at-once",
                                     size, "--seconds", "1", "--warm-up", "0", "--prefix",
                                     fmt::format("storm{}", faults_), "--quiet"}));
}

void FaultInjector::wait_for_storm() {
  if (!storm_) return;
  const Json report = storm_->wait(120s).json();
  if (report.at("sessions") != options_.storm_size) {
    throw std::runtime_error(fmt::format("only {} players of a storm got in: {}",
                                         report.at("sessions").dump(),
                                         report.at("error_reasons").dump()));
  }
  storm_.reset();
}

Node& FaultInjector::start_new_node() {
  const WallClock& clock = bed_.is_on_sqlite() ? clocks_.front() : clocks_.emplace_back();
  return bed_.add_node({}, launcher_of(clock));
}

Node& FaultInjector::choose_victim(const std::string& fault) {
  for (;;) {
    Node& node = bed_.node(random_.below(bed_.nodes().size()));
    if (std::ranges::count(stopped_, &node) > 0) continue;
    narrate(fault + ' ' + node.name());
    return node;
  }
}

// A node that was joining anew has another id after the kill than before.
void FaultInjector::kill_process(Node& node) {
  deaths_.excuse(node);
  node.process().kill();
  deaths_.excuse(node);
}

void FaultInjector::stall_in_mid_write(const Node& node) {
  constexpr std::array writes{"INTO journal", "INTO ledger", "INTO accounts", "INTO rooms"};
  Relay& relay = bed_.relay_of(node);
  const auto has_stalled = [&] { return !relay.is_waiting_for_commit(); };
  relay.stall_before_commit(writes[random_.below(writes.size())]);
  if (eventually(has_stalled, 2s)) return;
  // An idle node makes none of those writes, but it does renew its lease.
  relay.stall_before_commit("");
  if (!eventually(has_stalled, 500ms)) relay.stall();
}

// A node that is silent for well under its lease still counts as healthy.
void FaultInjector::wait_while_silent(const Node& node, TimeSpan length) {
  if (length > lease * 2 / 3) deaths_.excuse(node, Clock::now() + length + lease);
  pass_time(length);
}

TimeSpan FaultInjector::up_to(std::chrono::milliseconds most) {
  return std::chrono::milliseconds(random_.below(most.count()));
}

void FaultInjector::narrate(const std::string& fault) const {
  fmt::print(stderr, "{:6.1f} s  {}\n", bots::to_seconds(Clock::now() - start_), fault);
}

}  // namespace troupe::harness
