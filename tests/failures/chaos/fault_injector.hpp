#pragma once

#include "failures/chaos/death_watch.hpp"
#include "failures/support/wall_clock.hpp"
#include "troupe/core.hpp"

namespace troupe::harness {

/// Causes one seeded fault after another in a cluster, and always leaves a node running.
class FaultInjector {
 public:
  struct Options {
    std::uint64_t seed = 0;
    int storm_size = 0;
    bool has_relays = false;  ///< Between the nodes and PostgreSQL.
  };

  /// Takes a test bed without nodes, and starts three on clocks that it can step.
  FaultInjector(Testbed& bed, const Options& options);

  /// Throws if a node will not start or stop, or if a storm or the check below fails.
  void inject();
  /// Throws if a node has ended by itself, or a healthy one has been marked dead.
  void expect_no_other_deaths();
  /// Waits for the last login storm. Throws unless all its players got in.
  void wait_for_storm();

  int faults() const { return faults_; }

 private:
  using Fault = void (FaultInjector::*)();

  std::size_t running_nodes() const { return bed_.nodes().size() - stopped_.size(); }
  std::vector<Fault> possible_faults() const;
  void kill();
  void crash_and_restart();
  void pause();
  void drain();
  void terminate();
  void add();
  void cut_in_mid_write();
  void vanish_in_mid_write();
  void step_clock();
  void start_storm();

  Node& start_new_node();
  Node& choose_victim(const std::string& fault);
  void kill_process(Node& node);
  void stall_in_mid_write(const Node& node);
  void wait_while_silent(const Node& node, TimeSpan length);
  TimeSpan up_to(std::chrono::milliseconds most);
  void narrate(const std::string& fault) const;

  Testbed& bed_;
  Options options_;
  Random random_;
  DeathWatch deaths_{bed_};
  /// That of the database's host, which on SQLite is every node's, and then one for each node.
  std::deque<WallClock> clocks_{1};
  std::vector<Node*> stopped_;
  std::optional<Process> storm_;
  int faults_ = 0;
  bots::Time start_ = Clock::now();
};

}  // namespace troupe::harness
