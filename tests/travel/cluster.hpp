#pragma once

#include <fmt/format.h>

#include <deque>

#include "travel/client.hpp"
#include "travel/database.hpp"
#include "travel/node.hpp"
#include "travel/scheduler.hpp"

/// A whole cluster in one thread, with faults that follow from a seed.
///
/// The real code in it is Travel, AttachedSessions, ArrivalGate, room::Machine with its journal and
/// recovery, store::Backlog, store::ReservationWatch and the rules over store::Rows. The actors,
/// sockets and SQL around those are modelled here, as is the client.
namespace troupe::simulation {

/// How often each thing of note has happened, by its name.
using Coverage = std::map<std::string, int>;

/// Fails the run unless `holds`.
template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  if (!holds) throw std::logic_error(fmt::format(text, std::forward<Arguments>(arguments)...));
}

class Cluster {
 public:
  static constexpr std::uint32_t grace_ms = 3000;

  /// With `is_traced`, it prints all that happens.
  Cluster(std::uint64_t seed, Coverage& coverage, bool is_traced = false);

  /// Plays under faults, lets all come to rest, and lets all go. Throws if a promise is broken.
  void run();

  /// Called after each step that a join, a portal or a move takes on a node, which may crash there.
  void after_step(Node& node);

  /// Null unless that generation of the node is running.
  Node* find_node(NodeId id);
  Node& any_node();

  void count(const std::string& what) { ++coverage_[what]; }

  template <class... Arguments>
  void trace(fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
    if (!is_traced_) return;
    fmt::print("{:6} {}\n", (scheduler.now() - Time()) / 1ms,
               fmt::format(text, std::forward<Arguments>(arguments)...));
  }

  Scheduler scheduler;
  const store::Timing timing;
  const content::SharedBundle content = tally_content();
  room::Registry kinds;
  Database database{*this};
  std::deque<Node> nodes;  ///< Every generation. A node's id is its place here, from 1.
  std::deque<Client> clients;
  InputId last_input_id = 0;

  /// Whether a crash can bring other rules, so that rooms fall back to their checkpoints.
  const bool has_rewinds;

 private:
  void start_node();
  void link_nodes();
  void cause_fault();
  void kill(Node& node);
  void cut_from_database(Node& node);
  void mark_dead(Node& node);
  void run_until(const char* goal, const std::function<std::string()>& find_problem);
  std::string why_not_at_rest();

  Coverage& coverage_;
  bool is_traced_;
  int crashes_left_;
  Time partitioned_until_;  ///< No new link is made until then.
};

}  // namespace troupe::simulation
