#include <deque>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/transaction.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t most_of_a_kind = 500;
constexpr std::size_t most_requests = 3 * most_of_a_kind;

// A client soon gives up on a login and makes another, which the older one must not replace.
constexpr std::chrono::seconds longest_wait{4};

/// Takes the waiting logouts, joins and logins in one transaction. A session has at most one
/// request waiting, which bounds the queues.
class Accounts final : public DatabaseActor<Accounts, AccountsActor> {
 public:
  Accounts(caf::actor_config& config, Loop& loop, const Context& node, Connection connection,
           SharedClusterView view, const char* writer)
      : DatabaseActor(config, loop, node, std::move(connection), std::move(view)),
        writer_(writer) {}

  void start() { placement_.update(view()->nodes, view()->current_content); }

  void on(StoreLogin& request) {
    logins_.push_back(std::move(request));
    work_unless_away();
  }

  void on(const CancelLogin& request) {
    std::erase_if(logins_,
                  [&](const StoreLogin& login) { return login.session == request.session; });
  }

  void on(StoreLogout& request) {
    logouts_.push_back(std::move(request.identity));
    work_unless_away();
  }

  void on(ReserveRequest& request) {
    joins_.push_back({std::move(request)});
    work_unless_away();
  }

  /// An order for the sessions passes through here, so that it cannot overtake the answer to the
  /// login that it is about.
  void on(RunCommand& message) {
    finished_commands_.push_back(message.command.id);
    tell(node().object_manager, std::move(message));
    work_unless_away();
  }

  void on(LeaveCluster) {
    logouts_.empty() ? tell(node().lease, LeaveCluster{}) : work_unless_away();
  }

  void on(ViewChanged& change) {
    // The janitor logs out a dead generation's players and clears its inbox.
    if (set_view(std::move(change.view))) {
      logouts_.clear();
      finished_commands_.clear();
    }
    placement_.update(view()->nodes, view()->current_content);
  }

  void on(Alarm) {
    Batch batch;
    const store::Outcome outcome = attempt([&](store::Database& db) {
      refuse_false_resumes(db);
      batch = next_batch();
      write(db, batch);
    });
    if (outcome == store::Outcome::done) answer(batch);
    if (outcome == store::Outcome::conflict) refuse_older_than(Clock::now() - longest_wait);
    if (outcome == store::Outcome::rejected) narrow_down(batch);
    if (outcome == store::Outcome::away || outcome == store::Outcome::fenced) return give_up(batch);
    if (outcome == store::Outcome::conflict || !logins_.empty() || !joins_.empty() ||
        !logouts_.empty())
      work_soon();
  }

 private:
  struct Join {
    ReserveRequest request;
    Clock::time_point asked_at = Clock::now();
  };

  /// The oldest requests of each queue, with the answers that were decided for them.
  struct Batch {
    std::size_t logouts = 0;
    std::vector<store::ReservationResult> joins;
    std::vector<store::LoginResult> logins;

    std::size_t size() const { return logouts + joins.size() + logins.size(); }
  };

  /// While the database is away, requests are refused at once, and the alarm looks for its return.
  void work_unless_away() {
    if (!connection().is_away()) return work_soon();
    refuse_older_than(Clock::time_point::max());
    work_at(Clock::now() + store::commit_interval);
  }

  // Anyone can send a resume, so one with a wrong secret must cost no lock and no write.
  void refuse_false_resumes(store::Database& db) {
    const auto is_resume = [](const StoreLogin& login) {
      return login.credentials.kind == store::Credentials::Kind::resume;
    };
    std::set<std::string> names;
    for (const StoreLogin& login : logins_) {
      if (is_resume(login) && names.size() < most_requests) names.insert(login.credentials.account);
    }
    if (names.empty()) return;
    auto secrets = read_secret_hashes(db, names);
    std::erase_if(logins_, [&](const StoreLogin& login) {
      const store::Credentials& offered = login.credentials;
      const bool is_false = is_resume(login) && names.contains(offered.account) &&
                            secrets[offered.account] != offered.secret_hash;
      if (is_false) reply(login, {reason::resume_expired});
      return is_false;
    });
  }

  Batch next_batch() const {
    std::size_t space = batch_limit_;
    const auto share_of = [&](std::size_t waiting) {
      const std::size_t share = std::min({waiting, most_of_a_kind, space});
      space -= share;
      return share;
    };
    Batch batch{share_of(logouts_.size())};
    batch.joins.resize(share_of(joins_.size()));
    batch.logins.resize(share_of(logins_.size()));
    return batch;
  }

  store::NeededRows needs_of(const Batch& batch) const {
    store::NeededRows needs{.logins = batch.logins.size()};
    for (std::size_t i = 0; i < batch.logouts; ++i) needs.accounts.insert(logouts_[i].account);
    for (std::size_t i = 0; i < batch.joins.size(); ++i) {
      need_account_with_rooms(needs, joins_[i].request.identity.account);
      need_destination(needs, joins_[i].request.destination, *view()->content);
    }
    for (std::size_t i = 0; i < batch.logins.size(); ++i) {
      needs.accounts.insert(logins_[i].credentials.account);
    }
    return needs;
  }

  void write(store::Database& db, Batch& batch) {
    // After an outage, an empty transaction shows whether the database is back.
    if (batch.size() == 0 && finished_commands_.empty() && !connection().is_away()) return;
    const NodeId self = view()->self.id;
    store::Transaction tx(db, needs_of(batch),
                          {store::Fence{self, writer_}, placement_.busy_nodes(), &spare_ids_});
    tx.rows.finished_commands = finished_commands_;
    for (std::size_t i = 0; i < batch.logouts; ++i) log_out(tx.rows, self, logouts_[i]);
    const store::RoomPolicy policy = policy_with(placement_);
    for (std::size_t i = 0; i < batch.joins.size(); ++i) {
      const ReserveRequest& join = joins_[i].request;
      batch.joins[i] = reserve_seat(tx.rows, join.identity, join.destination, policy);
    }
    for (std::size_t i = 0; i < batch.logins.size(); ++i) {
      const bool is_stale = Clock::now() - logins_[i].read_at > longest_wait;
      batch.logins[i] = is_stale ? store::LoginResult{reason::store_unavailable}
                                 : log_in(tx.rows, self, logins_[i].credentials);
    }
    connection().is_away() ? tx.commit() : tx.commit_if_changed();
  }

  void answer(Batch& batch) {
    node().metrics.store_requests.Set(
        static_cast<double>(batch.joins.size() + batch.logins.size()));
    batch_limit_ = std::min(most_requests, batch_limit_ * 2);
    finished_commands_.clear();
    remove_and_reply(batch);
  }

  void remove_and_reply(Batch& batch) {
    logouts_.erase(logouts_.begin(), logouts_.begin() + static_cast<std::ptrdiff_t>(batch.logouts));
    for (store::ReservationResult& reservation : batch.joins) {
      reply(joins_.front(), std::move(reservation));
      joins_.pop_front();
    }
    for (store::LoginResult& login : batch.logins) {
      reply(logins_.front(), std::move(login));
      logins_.pop_front();
    }
  }

  // Halves the batch until the request that the database rejects stands alone, and refuses that.
  void narrow_down(Batch& batch) {
    batch_limit_ = std::max<std::size_t>(1, batch.size() / 2);
    if (batch.size() > 1) return;
    spdlog::error("the database rejects a request: {}", connection().failure());
    if (batch.size() == 0) return give_up(batch);
    std::ranges::fill(batch.joins, store::ReservationResult{reason::store_unavailable});
    std::ranges::fill(batch.logins, store::LoginResult{reason::store_unavailable});
    remove_and_reply(batch);
  }

  // The commit may have been stored. A session looks its seat up, but a login has to be undone,
  // before any other that could get the same connection number.
  void give_up(const Batch& batch) {
    for (const store::LoginResult& login : batch.logins) {
      if (login.identity.connection != 0) logouts_.push_front(login.identity);
    }
    refuse_older_than(Clock::time_point::max());
    work_at(Clock::now() + store::commit_interval);
  }

  void refuse_older_than(Clock::time_point time) {
    for (; !joins_.empty() && joins_.front().asked_at < time; joins_.pop_front()) {
      reply(joins_.front(), {reason::store_unavailable});
    }
    for (; !logins_.empty() && logins_.front().read_at < time; logins_.pop_front()) {
      reply(logins_.front(), {reason::store_unavailable});
    }
  }

  void reply(const Join& join, store::ReservationResult reservation) const {
    tell(join.request.session, ReserveReply{std::move(reservation), view()});
  }

  void reply(const StoreLogin& request, store::LoginResult login) const {
    tell(node().object_manager, LoginStored{request.session, std::move(login)});
  }

  const char* writer_;
  std::deque<store::Identity> logouts_;  ///< One for each login that was stored.
  std::deque<Join> joins_;
  std::deque<StoreLogin> logins_;
  std::vector<store::CommandId> finished_commands_;
  std::size_t batch_limit_ = most_requests;
  store::SpareIds spare_ids_;
  store::Placement placement_;
};

}  // namespace

AccountsActor spawn_logins(Loop& loop, const Context& node, SharedConnection connection,
                           SharedClusterView view) {
  return spawn_on<Accounts>(loop, node, std::move(connection), std::move(view),
                            store::writer::logins);
}

AccountsActor spawn_joins(Loop& loop, const Context& node, SharedConnection connection,
                          SharedClusterView view) {
  return spawn_on<Accounts>(loop, node, std::move(connection), std::move(view),
                            store::writer::joins);
}

}  // namespace troupe::actors
