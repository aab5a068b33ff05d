#include "failures/chaos/mischief.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace troupe::harness {
namespace {

constexpr std::size_t most_nodes = 5;

void narrate(bots::Time start, const std::string& deed, const Node& node) {
  fmt::print(stderr, "{:6.1f} s  {} {}\n", bots::seconds_of(Clock::now() - start), deed,
             node.name());
}

}  // namespace

void Mischief::strike() {
  const std::size_t running = bed_.nodes().size() - stopped_.size();
  std::vector deeds{&Mischief::crash_and_restart, &Mischief::pause};
  if (running > 1)
    deeds.insert(deeds.end(), {&Mischief::kill, &Mischief::drain, &Mischief::terminate});
  if (running < most_nodes) deeds.insert(deeds.end(), most_nodes - running, &Mischief::add);
  (this->*deeds[random_.below(deeds.size())])();
  ++strikes_;
  pass_time(1s + up_to(2s));
  expect_no_other_deaths();
}

void Mischief::expect_no_other_deaths() {
  for (Node& node : bed_.nodes()) {
    if (node.process().running() || std::ranges::count(stopped_, &node) > 0) continue;
    throw std::runtime_error(
        fmt::format("{} ended by itself, with {}", node.name(), node.process().wait().exit_code));
  }
}

void Mischief::kill() {
  stopped_.emplace_back(&victim("kill"))->process().kill();
}

void Mischief::crash_and_restart() {
  Node& node = victim("kill and restart");
  node.process().kill();
  node.start();
}

void Mischief::pause() {
  const Span length = up_to(6s);
  Process& process = victim(fmt::format("pause for {:.1f} s", bots::seconds_of(length))).process();
  process.pause();
  pass_time(length);
  process.resume();
}

// An operator may be refused, as when the only other node has just died.
void Mischief::drain() {
  const Node& node = victim("drain and undrain");
  for (const char* action : {"drain", "undrain"}) {
    fmt::print(stderr, "{}", bed_.admin({action, node.name()}).err);
  }
}

void Mischief::terminate() {
  Node& node = *stopped_.emplace_back(&victim("stop"));
  if (const int code = node.process().terminate().exit_code; code != 0) {
    throw std::runtime_error(fmt::format("{} exited with {} after SIGTERM", node.name(), code));
  }
}

void Mischief::add() {
  if (stopped_.empty()) return narrate(start_, "add", bed_.add_node());
  narrate(start_, "start", *stopped_.front());
  stopped_.front()->start();
  stopped_.erase(stopped_.begin());
}

Node& Mischief::victim(const std::string& deed) {
  for (;;) {
    Node& node = bed_.node(random_.below(bed_.nodes().size()));
    if (std::ranges::count(stopped_, &node) > 0) continue;
    narrate(start_, deed, node);
    return node;
  }
}

Span Mischief::up_to(std::chrono::milliseconds most) {
  return std::chrono::milliseconds(random_.below(most.count()));
}

}  // namespace troupe::harness
