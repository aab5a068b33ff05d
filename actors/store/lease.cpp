#include <cmath>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/failure_detector.hpp"
#include "store/sql/nodes.hpp"
#include "store/write_failure_watch.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t max_missing_rules = 32;

/// Keeps the node in the cluster. With each heartbeat it raises the node's lease counter, reads the
/// other nodes, marks those dead whose counters stand still, and sends the node's actors the new
/// view of the cluster. store/sql/takeover.hpp lists what follows from a death.
class Lease final : public DatabaseActor<Lease, LeaseActor> {
 public:
  using DatabaseActor::DatabaseActor;

  static bool can_wait(const caf::type_erased_tuple& message) {
    return message.match_elements<JournalStatus>();
  }

  void start() { work_soon(); }

  void on(JournalStatus status) {
    journal_ = status;
    if (status.has_stored_a_room) self_.report.has_given_up = false;
  }

  void on(PeerRefused evidence) { detector_.note_refusal(evidence.peer); }

  void on(ContentLoaded& loaded) {
    content_ = std::move(loaded.content);
    work_soon();
  }

  void on(const RulesMissing& missing) {
    auto& known = self_.report.missing_rules;
    if (std::ranges::count(known, missing.rules) > 0) return;
    spdlog::error("content {} names rules that this program lacks, so its {} rooms run elsewhere",
                  missing.rules.content, missing.rules.kind);
    if (known.size() == max_missing_rules) known.erase(known.begin());
    known.push_back(missing.rules);
  }

  void on(RejoinCluster request) {
    if (request.node != self_.id) return;
    self_.id = 0;
    work_soon();
  }

  void on(StopNode) {
    is_stopping_ = true;
    node().metrics.is_draining.Set(1);
    work_soon();
  }

  void on(LeaveCluster) {
    is_leaving_ = true;
    work_soon();
  }

  void on(Alarm) {
    if (has_left_) return;
    const auto began = Clock::now();
    const auto interval = settings().timing.heartbeat_interval();
    is_leaving_ ? leave() : heartbeat(began);
    work_at(std::max(began + interval, Clock::now() + interval / 10));
  }

 private:
  void heartbeat(Clock::time_point began) {
    store::Membership cluster;
    const store::AttemptResult outcome = attempt([&](store::Database& db) {
      update_report();
      if (self_.id == 0) rejoin(db);
      if (is_stopping_ && self_.state != store::NodeState::stopping) {
        db.begin();
        set_node_state(db, self_.id, store::NodeState::stopping);
        db.commit();
      }
      cluster = store::send_heartbeat(db, self_.id, self_.report);
    });
    if (outcome != store::AttemptResult::done) return note_missed_heartbeat(outcome);

    const auto own = std::ranges::find(cluster.nodes, self_.id, &store::Node::id);
    if (own == cluster.nodes.end()) return end_generation();
    self_.lease_counter = own->lease_counter;
    self_.state = self_.report.state = own->state;
    database_clock_ = {cluster.now, Clock::now()};
    for (Loop* loop : node().game_loops)
      loop->ticker().extend_lease(began + settings().timing.lease);

    for (const store::Node& dead : detector_.observe(cluster.nodes, Clock::now())) {
      if (dead.id != self_.id && mark_dead(dead)) {
        std::erase_if(cluster.nodes, [&](const store::Node& each) { return each.id == dead.id; });
      }
    }
    const bool is_failing = !journal_.can_store && node().metrics.rooms.Value() > 0;
    if (write_failures_.must_give_up(self_.id, is_failing, cluster.nodes, Clock::now())) {
      return give_up_rooms();
    }
    announce(std::move(cluster));
  }

  // This node is marked dead. The shard drops its rooms and then has it rejoin. If the shard never
  // heard of this generation, there is nothing to drop.
  void end_generation() {
    self_.id == view()->self.id ? tell(node().shard, NodeFenced{self_.id})
                                : on(RejoinCluster{self_.id});
  }

  void note_missed_heartbeat(store::AttemptResult outcome) {
    detector_.restart();
    write_failures_.restart();
    if (outcome == store::AttemptResult::rejected && last_failure_ != connection().failure()) {
      last_failure_ = connection().failure();
      spdlog::error("this node cannot renew its lease: {}", last_failure_);
    }
  }

  void rejoin(store::Database& db) {
    self_ = register_node(db, self_);
    spdlog::info("rejoined the cluster as generation {}", self_.generation);
  }

  /// Returns whether the node is now dead, also if another was the first to mark it.
  bool mark_dead(const store::Node& peer) {
    bool is_dead = false;
    attempt([&](store::Database& db) {
      is_dead = mark_node_dead(db, peer);
      if (is_dead) return spdlog::warn("marking node {} dead: its lease has stopped", peer.name);
      is_dead = std::ranges::count(list_nodes(db), peer.id, &store::Node::id) == 0;
    });
    return is_dead;
  }

  void give_up_rooms() {
    spdlog::error("this node cannot store its rooms while others can, so it gives them up");
    self_.report.has_given_up = true;
    write_failures_.restart();
    attempt(
        [&](store::Database& db) { mark_node_dead(db, self_, store::DeathCause::cannot_store); });
    work_soon();
  }

  void leave() {
    const auto outcome = attempt([&](store::Database& db) { mark_self_dead(db, self_.id); });
    has_left_ = outcome == store::AttemptResult::done;
    if (has_left_) node().on_left();
  }

  // The order of these messages matters. The writers must know a new generation before its rooms
  // and logins reach them. The shard must know a node before the reader names it as a room's owner.
  void announce(store::Membership cluster) {
    node().metrics.is_draining.Set(is_stopping_ || self_.state != store::NodeState::live ? 1 : 0);
    set_view(std::make_shared<const ClusterView>(
        ClusterView{self_, std::move(cluster.nodes), content_, std::move(cluster.content)}));
    const ViewChanged change{view()};
    tell(node().journal, change);
    tell(node().logins, change);
    tell(node().joins, change);
    tell(node().calls, change);
    tell(node().janitor, change);
    tell(node().admission, change);
    tell(node().object_manager, change);
    tell(node().shard, change);
    tell(node().reader, change);
  }

  void update_report() {
    const Metrics& metrics = node().metrics;
    store::NodeReport& report = self_.report;
    report.content = content_->hash;
    report.is_busy = metrics.is_busy.Value() > 0;
    report.can_store = journal_.can_store;
    report.is_storing = metrics.is_store_up.Value() > 0;
    report.written_at = database_clock_.first +
                        (Clock::now() - database_clock_.second) / std::chrono::milliseconds(1);
    report.sessions = std::llround(metrics.players.Value());
    report.links = std::llround(metrics.links.Value());
    report.rooms = journal_.rooms;
    report.seats = journal_.seats;
    report.load = journal_.load;
    report.ticks = std::llround(metrics.ticks.Value());
    report.tick_us = std::llround(metrics.tick_time.Collect().histogram.sample_sum * 1e6);
    report.frames = std::llround(metrics.frames.Value());
    report.bytes_sent = std::llround(metrics.bytes_sent.Value());
  }

  store::Node self_ = view()->self;  ///< Its id is 0 between two generations.
  content::SharedBundle content_ = view()->content;
  JournalStatus journal_;
  store::FailureDetector detector_{settings().timing};
  store::WriteFailureWatch write_failures_{settings().timing};
  std::string last_failure_;

  /// The last reading of the database's clock, and when it was taken.
  std::pair<std::int64_t, Clock::time_point> database_clock_{self_.started_at, Clock::now()};

  bool is_stopping_ = false;
  bool is_leaving_ = false;
  bool has_left_ = false;
};

}  // namespace

LeaseActor spawn_lease(Loop& loop, const Context& node, SharedConnection connection,
                       SharedClusterView view) {
  return spawn_on<Lease>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
