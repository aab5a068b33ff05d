#include <algorithm>
#include <utility>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/maintenance.hpp"
#include "store/sql/takeover.hpp"

namespace troupe::actors {
namespace {

// The first healthy node makes its rounds often. The others make them seldom, in case it cannot.
constexpr std::chrono::milliseconds frequent_rounds{500};
constexpr std::chrono::milliseconds rare_rounds{5000};

bool have_same_nodes(const ClusterView& a, const ClusterView& b) {
  return std::ranges::equal(a.nodes, b.nodes, {}, &store::Node::id, &store::Node::id);
}

/// Works in rounds. A round first gives the rooms of dead nodes new owners, and then does the
/// cluster's maintenance. store/sql/takeover.hpp lists all the steps of a takeover.
class Janitor final : public DatabaseActor<Janitor, JanitorActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void on(ViewChanged& change) {
    // No views come while the database is unavailable, so a long gap shows an outage.
    const auto now = Clock::now();
    if (now - std::exchange(last_view_, now) > settings().timing.late_after())
      maintenance_.restart();

    // When a node comes or goes, rooms may be waiting for an owner, so a round begins at once.
    const bool have_nodes_changed = !have_same_nodes(*change.view, *view());
    set_view(std::move(change.view));
    update(placement_);
    if (have_nodes_changed && is_first_healthy_node()) last_round_ = {};
    if (Clock::now() >= next_round()) work_soon();
  }

  void on(Alarm) {
    const store::AttemptResult outcome = attempt([this](store::Database& db) { work(db); });
    if (outcome == store::AttemptResult::done) {
      if (takeover_.has_orphans() || must_clean_up_ || must_check_inboxes_) work_soon();
      return;
    }
    must_clean_up_ = must_check_inboxes_ = false;
    if (outcome == store::AttemptResult::conflict) last_round_ = {};
    if (outcome == store::AttemptResult::unavailable) maintenance_.restart();
    if (outcome == store::AttemptResult::rejected) {
      spdlog::error("the database rejects the cluster's maintenance: {}", connection().failure());
    }
  }

 private:
  bool is_first_healthy_node() const {
    const auto first = std::ranges::find_if(view()->nodes, &store::Node::is_healthy);
    return first == view()->nodes.end() || first->id == view()->self.id;
  }

  // While a backup holds a snapshot, the maintenance's queries are slow. Rounds are then rarer.
  Clock::time_point next_round() const {
    const Clock::duration shortest = is_first_healthy_node() ? frequent_rounds : rare_rounds;
    return last_round_ + std::clamp<Clock::duration>(5 * clean_up_time_, shortest, rare_rounds);
  }

  /// Does the next step of a round. Players wait for the orphaned rooms, so those come first.
  void work(store::Database& db) {
    const NodeId self = view()->self.id;
    const auto began = Clock::now();
    if (takeover_.has_orphans()) return takeover_.assign_new_owners(db, self, placement_);
    if (began >= next_round()) {
      last_round_ = began;
      must_clean_up_ = must_check_inboxes_ = true;
      return takeover_.find_orphans(db, placement_);
    }
    if (must_clean_up_) {
      must_clean_up_ =
          maintenance_.clean_up(db, self, view()->nodes, takeover_.dead_nodes(), began);
      clean_up_time_ = Clock::now() - began;
    }
    if (must_check_inboxes_) check_inboxes(db);
  }

  void check_inboxes(store::Database& db) {
    const auto result = wake_services_and_return_mail(db, view()->self.id, policy_with(placement_));
    must_check_inboxes_ = result.has_more;
    node().metrics.mail_waiting.Set(static_cast<double>(result.waiting_items));
    notify(result.nodes_to_notify);
  }

  store::Takeover takeover_;
  store::Maintenance maintenance_{settings().timing, settings().history};
  store::Placement placement_;
  Clock::time_point last_view_;
  Clock::time_point last_round_;
  Clock::duration clean_up_time_{};
  bool must_clean_up_ = false;
  bool must_check_inboxes_ = false;
};

}  // namespace

JanitorActor spawn_janitor(Loop& loop, const Context& node, SharedConnection connection,
                           SharedClusterView view) {
  return spawn_on<Janitor>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
