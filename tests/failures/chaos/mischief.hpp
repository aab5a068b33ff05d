#pragma once

#include "core/random.hpp"
#include "failures/support/testbed.hpp"

namespace troupe::harness {

/// Does one seeded thing after another to a cluster, and always leaves a node running.
class Mischief {
 public:
  Mischief(Testbed& bed, std::uint64_t seed) : bed_(bed), random_{seed} {}

  /// Throws if a node has ended by itself, or will not start or stop.
  void strike();
  void expect_no_other_deaths();

  int strikes() const { return strikes_; }

 private:
  void kill();
  void crash_and_restart();
  void pause();
  void drain();
  void terminate();
  void add();

  Node& victim(const std::string& deed);
  Span up_to(std::chrono::milliseconds most);

  Testbed& bed_;
  Random random_;
  std::vector<Node*> stopped_;
  int strikes_ = 0;
  bots::Time start_ = Clock::now();
};

}  // namespace troupe::harness
