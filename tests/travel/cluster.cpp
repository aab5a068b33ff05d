#include "travel/cluster.hpp"

namespace troupe::simulation {
namespace {

constexpr int node_count = 3;
constexpr int client_count = 4;
constexpr Span time_with_faults = 6s;
constexpr Span longest_recovery = 90s;

}  // namespace

Cluster::Cluster(std::uint64_t seed, Coverage& coverage, bool is_traced)
    : scheduler(seed),
      has_rewinds(scheduler.one_in(4)),
      coverage_(coverage),
      is_traced_(is_traced),
      crashes_left_(scheduler.below(5)) {
  kinds.add(tally_kind());
}

void Cluster::run() {
  for (int i = 0; i < node_count; ++i) start_node();
  database.maintain();
  scheduler.every(100ms, [this] {
    database.maintain();
    link_nodes();
    if (scheduler.has_faults && scheduler.one_in(8)) cause_fault();
    return true;
  });
  for (int i = 0; i < client_count; ++i) {
    // A client without a tail knows nothing of rewinds, and the promise does not cover it there.
    clients.emplace_back(*this, fmt::format("player{}", i), has_rewinds || i % 2 == 0).start();
  }
  scheduler.run_for(time_with_faults);

  trace("the faults end");
  scheduler.has_faults = false;
  run_until("all to come to rest", [this] { return why_not_at_rest(); });

  trace("the clients go");
  for (Client& client : clients) client.quit();
  run_until("every seat to be free", [this] { return database.any_seat(); });
}

void Cluster::run_until(const char* goal, const std::function<std::string()>& find_problem) {
  const Time end = scheduler.now() + longest_recovery;
  for (std::string problem = find_problem(); !problem.empty(); problem = find_problem()) {
    require(scheduler.now() < end, "waited in vain for {}: {}", goal, problem);
    scheduler.run_for(300ms);
  }
}

std::string Cluster::why_not_at_rest() {
  for (const Node& node : nodes) {
    if (database.is_alive(node.id) != (node.is_running && !node.is_cut_off))
      return "a node is dying";
  }
  for (Client& client : clients) {
    if (const char* why = client.why_not_at_rest()) return client.account + " " + why;
  }
  return {};
}

Node* Cluster::find_node(NodeId id) {
  return id != 0 && nodes[id - 1].is_running ? &nodes[id - 1] : nullptr;
}

Node& Cluster::any_node() {
  return *(nodes.end() - 1 - scheduler.below(std::min<std::size_t>(nodes.size(), 2 * node_count)));
}

void Cluster::start_node() {
  Node& added = nodes.emplace_back(*this, nodes.size() + 1);
  database.add_node(added.id);
  trace("node {} starts", added.id);
  for (Node& other : nodes) {
    if (other.id == added.id || !database.is_alive(other.id)) continue;
    added.learn_of(other.id);
    scheduler.after(scheduler.up_to(200ms), [&, this] {
      if (database.is_alive(added.id)) other.learn_of(added.id);
    });
  }
}

void Cluster::link_nodes() {
  if (scheduler.now() < partitioned_until_) return;
  for (Node& one : nodes) {
    for (Node& other : nodes) {
      if (one.id >= other.id || !one.wants_link(other.id) || !other.wants_link(one.id)) continue;
      const auto link = std::make_shared<Link>();
      one.take_link(other.id, link);
      other.take_link(one.id, link);
    }
  }
}

void Cluster::after_step(Node& node) {
  if (scheduler.has_faults && scheduler.one_in(60)) kill(node);
}

void Cluster::cause_fault() {
  Node& node = any_node();
  switch (scheduler.below(10)) {
    case 0:
      return kill(node);
    case 1:
      return cut_from_database(node);
    case 2:
      return database.go_away(scheduler.up_to(2s));
    case 3:
      if (scheduler.one_in(3)) partitioned_until_ = scheduler.now() + scheduler.up_to(10s);
      [[fallthrough]];
    case 4:
    case 5:
      return node.break_link(any_node().id);
    case 6:
      return node.close_a_room();
    default:
      return node.move_a_room();
  }
}

void Cluster::kill(Node& node) {
  if (!node.is_running || node.is_cut_off || crashes_left_ == 0) return;
  --crashes_left_;
  count("kill");
  trace("node {} is killed", node.id);
  node.stop();
  const bool is_silent = scheduler.one_in(4);
  scheduler.after(is_silent ? timing.lease : timing.silence_after_refusal(),
                  [&, this] { mark_dead(node); });
}

// It plays on, also for a moment after its rooms have new owners.
void Cluster::cut_from_database(Node& node) {
  if (!node.is_running || node.is_cut_off || crashes_left_ == 0) return;
  --crashes_left_;
  count("cut from the database");
  trace("node {} is cut from the database", node.id);
  node.is_cut_off = true;
  scheduler.after(timing.lease, [&, this] { mark_dead(node); });
}

void Cluster::mark_dead(Node& node) {
  if (database.is_away()) return scheduler.after(100ms, [&, this] { mark_dead(node); });
  trace("node {} is marked dead", node.id);
  database.mark_dead(node.id);
  if (has_rewinds && scheduler.one_in(2)) {
    room::Kind newer = *kinds.find("tally");
    ++newer.rules_version;
    kinds.add(newer);
  }
  for (Node& other : nodes) {
    scheduler.after(scheduler.up_to(100ms), [&] { other.forget(node.id); });
  }
  scheduler.after(scheduler.up_to(300ms), [&, this] {
    node.stop();
    start_node();
  });
}

}  // namespace troupe::simulation
