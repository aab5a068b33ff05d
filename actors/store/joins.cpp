#include <algorithm>
#include <deque>

#include "actors/spawn.hpp"
#include "actors/store/batch_limit.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/transaction.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

/// Reserves the seats that sessions ask for, many in one transaction, and opens rooms where that is
/// needed. A session has at most one request waiting, which bounds the queue.
class Joins final : public DatabaseActor<Joins, JoinsActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void start() { update(placement_); }

  void on(ReserveRequest& request) {
    joins_.push_back({std::move(request)});
    connection().is_unavailable() ? refuse_all() : work_soon();
  }

  void on(ViewChanged& change) {
    set_view(std::move(change.view));
    update(placement_);
  }

  void on(Alarm) {
    if (joins_.empty() && !connection().is_unavailable()) return;
    Results results(std::min(joins_.size(), limit_.current()));
    const store::AttemptResult outcome = attempt([&](store::Database& db) { write(db, results); });
    // The commit may have been stored all the same. A refused session looks its seat up.
    if (outcome == store::AttemptResult::unavailable || outcome == store::AttemptResult::fenced)
      return refuse_all();
    if (outcome == store::AttemptResult::done) finish(results);
    if (outcome == store::AttemptResult::conflict)
      refuse_older_than(Clock::now() - max_request_wait);
    if (outcome == store::AttemptResult::rejected) narrow_down(results.size());
    if (outcome == store::AttemptResult::conflict || !joins_.empty()) work_soon();
  }

 private:
  struct Join {
    ReserveRequest request;
    Clock::time_point asked_at = Clock::now();
  };

  /// One for each of the oldest joins, which make up the batch.
  using Results = std::vector<store::ReservationResult>;

  void write(store::Database& db, Results& results) {
    store::NeededRows needs;
    for (std::size_t i = 0; i < results.size(); ++i) {
      need_account_with_rooms(needs, joins_[i].request.identity.account);
      need_destination(needs, joins_[i].request.destination, *view()->content);
    }
    const store::Fence fence{view()->self.id, store::writer::joins};
    store::Transaction tx(db, needs, {fence, placement_.busy_nodes(), &spare_ids_});
    const store::RoomPolicy policy = policy_with(placement_);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const ReserveRequest& join = joins_[i].request;
      results[i] = reserve_seat(tx.rows, join.identity, join.destination, policy);
    }
    commit(tx);
  }

  void finish(Results& results) {
    node().metrics.store_requests.Set(static_cast<double>(results.size()));
    limit_.note_stored();
    for (store::ReservationResult& result : results) reply_to_oldest(std::move(result));
  }

  /// Tries a smaller batch next. A join that is rejected alone is refused.
  void narrow_down(std::size_t batch_size) {
    limit_.note_rejected(batch_size);
    if (batch_size > 1) return;
    spdlog::error("the database rejects a request: {}", connection().failure());
    batch_size == 0 ? refuse_all() : reply_to_oldest({reason::store_unavailable});
  }

  void refuse_all() {
    refuse_older_than(Clock::time_point::max());
    retry_later();
  }

  void refuse_older_than(Clock::time_point time) {
    while (!joins_.empty() && joins_.front().asked_at < time) {
      reply_to_oldest({reason::store_unavailable});
    }
  }

  void reply_to_oldest(store::ReservationResult result) {
    tell(joins_.front().request.session, ReserveReply{std::move(result), view()});
    joins_.pop_front();
  }

  std::deque<Join> joins_;
  BatchLimit limit_{500};
  store::SpareIds spare_ids_;
  store::Placement placement_{store::Placement::Placers::every_gateway};
};

}  // namespace

JoinsActor spawn_joins(Loop& loop, const Context& node, SharedConnection connection,
                       SharedClusterView view) {
  return spawn_on<Joins>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
