#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/chores.hpp"

namespace troupe::actors {
namespace {

// One node does the chores often. The others do them seldom, in case that one cannot.
constexpr std::chrono::milliseconds round_of_the_first{500};
constexpr std::chrono::milliseconds round_of_the_others{5000};

bool have_same_nodes(const ClusterView& a, const ClusterView& b) {
  return std::ranges::equal(a.nodes, b.nodes, {}, &store::Node::id, &store::Node::id);
}

class Janitor final : public DatabaseActor<Janitor, JanitorActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void on(ViewChanged& change) {
    // Views stop while the database is away.
    const auto now = Clock::now();
    if (now - std::exchange(last_view_, now) > settings().timing.late()) chores_.restart();

    // When a node comes or goes, rooms may be waiting for an owner.
    const bool have_nodes_changed = !have_same_nodes(*change.view, *view());
    set_view(std::move(change.view));
    update(placement_);
    if (have_nodes_changed && is_first()) last_round_ = {};
    if (Clock::now() >= next_round()) work_soon();
  }

  void on(Alarm) {
    const store::Outcome outcome = attempt([this](store::Database& db) { work(db); });
    if (outcome == store::Outcome::done) {
      if (chores_.has_orphans() || must_tidy_ || must_wake_) work_soon();
      return;
    }
    must_tidy_ = must_wake_ = false;
    if (outcome == store::Outcome::conflict) last_round_ = {};
    if (outcome == store::Outcome::away) chores_.restart();
    if (outcome == store::Outcome::rejected) {
      spdlog::error("the database rejects the cluster's upkeep: {}", connection().failure());
    }
  }

 private:
  bool is_first() const {
    const auto first = std::ranges::find_if(view()->nodes, [](const store::Node& node) {
      return !node.is_late && node.report.can_store;
    });
    return first == view()->nodes.end() || first->id == view()->self.id;
  }

  // A backup's snapshot makes the chores' queries slow, and then they are made less often.
  Clock::time_point next_round() const {
    const Clock::duration shortest = is_first() ? round_of_the_first : round_of_the_others;
    return last_round_ +
           std::clamp<Clock::duration>(5 * tidying_took_, shortest, round_of_the_others);
  }

  /// Players wait for the orphans, so those come before all else.
  void work(store::Database& db) {
    const NodeId self = view()->self.id;
    const auto began = Clock::now();
    if (chores_.has_orphans()) {
      chores_.adopt_orphans(db, self, placement_);
    } else if (began >= next_round()) {
      last_round_ = began;
      must_tidy_ = must_wake_ = true;
      chores_.find_orphans(db, placement_);
    } else {
      if (must_tidy_) {
        must_tidy_ = chores_.tidy(db, self, view()->nodes, began);
        tidying_took_ = Clock::now() - began;
      }
      if (must_wake_) wake_and_return(db);
    }
  }

  void wake_and_return(store::Database& db) {
    const auto mailing =
        store::Chores::wake_and_return(db, view()->self.id, policy_with(placement_));
    must_wake_ = mailing.has_more;
    node().metrics.mail_waiting.Set(static_cast<double>(mailing.waiting_items));
    nudge(mailing.nodes_to_notify);
  }

  store::Chores chores_{settings().timing, settings().history};
  store::Placement placement_;
  Clock::time_point last_view_;
  Clock::time_point last_round_;
  Clock::duration tidying_took_{};
  bool must_tidy_ = false;
  bool must_wake_ = false;
};

}  // namespace

JanitorActor spawn_janitor(Loop& loop, const Context& node, SharedConnection connection,
                           SharedClusterView view) {
  return spawn_on<Janitor>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
