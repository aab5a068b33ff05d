#include <algorithm>
#include <deque>
#include <set>

#include "actors/spawn.hpp"
#include "actors/store/batch_limit.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/transaction.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

/// Stores the waiting logouts and logins, many in one transaction. A session has at most one of
/// each waiting, which bounds the queues.
class Logins final : public DatabaseActor<Logins, LoginsActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void on(StoreLogin& request) {
    logins_.push_back(std::move(request));
    work_unless_unavailable();
  }

  void on(const CancelLogin& request) {
    std::erase_if(logins_,
                  [&](const StoreLogin& login) { return login.session == request.session; });
  }

  void on(StoreLogout& request) {
    logouts_.push_back(std::move(request.identity));
    work_unless_unavailable();
  }

  /// A command for the sessions passes through this actor, so that it cannot overtake the answer to
  /// the login that it is about.
  void on(RunCommand& message) {
    finished_commands_.push_back(message.command.id);
    tell(node().object_manager, std::move(message));
    work_unless_unavailable();
  }

  /// The node may leave only when its logouts are stored. The shard asks again until then.
  void on(LeaveCluster) {
    logouts_.empty() ? tell(node().lease, LeaveCluster{}) : work_unless_unavailable();
  }

  void on(ViewChanged& change) {
    // The janitor logs out the players of a dead generation and deletes its commands.
    if (set_view(std::move(change.view))) {
      logouts_.clear();
      finished_commands_.clear();
    }
  }

  void on(Alarm) {
    Batch batch;
    const store::AttemptResult outcome = attempt([&](store::Database& db) {
      refuse_false_resumes(db);
      batch = next_batch();
      write(db, batch);
    });
    if (outcome == store::AttemptResult::unavailable || outcome == store::AttemptResult::fenced)
      return give_up(batch);
    if (outcome == store::AttemptResult::done) finish(batch);
    if (outcome == store::AttemptResult::conflict)
      refuse_older_than(Clock::now() - max_request_wait);
    if (outcome == store::AttemptResult::rejected) narrow_down(batch);
    if (outcome == store::AttemptResult::conflict || !logins_.empty() || !logouts_.empty())
      work_soon();
  }

 private:
  static constexpr std::size_t max_of_each_kind = 500;
  static constexpr std::size_t max_resumes_checked = 1500;

  /// The oldest requests of both queues, with the results that were decided for the logins.
  struct Batch {
    std::size_t logouts = 0;
    std::vector<store::LoginResult> logins;

    std::size_t size() const { return logouts + logins.size(); }
  };

  void work_unless_unavailable() { connection().is_unavailable() ? refuse_all() : work_soon(); }

  // Anyone can send a resume, so one with a wrong secret must cost no lock and no write.
  void refuse_false_resumes(store::Database& db) {
    const auto is_resume = [](const StoreLogin& login) {
      return login.credentials.kind == store::Credentials::Kind::resume;
    };
    std::set<std::string> names;
    for (const StoreLogin& login : logins_) {
      if (is_resume(login) && names.size() < max_resumes_checked) {
        names.insert(login.credentials.account);
      }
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
    Batch batch{std::min({logouts_.size(), max_of_each_kind, limit_.current()})};
    batch.logins.resize(
        std::min({logins_.size(), max_of_each_kind, limit_.current() - batch.logouts}));
    return batch;
  }

  void write(store::Database& db, Batch& batch) {
    if (batch.size() == 0 && finished_commands_.empty() && !connection().is_unavailable()) return;
    store::NeededRows needs{.logins = batch.logins.size()};
    for (std::size_t i = 0; i < batch.logouts; ++i) {
      needs.accounts_without_balances.insert(logouts_[i].account);
    }
    for (std::size_t i = 0; i < batch.logins.size(); ++i) {
      needs.accounts.insert(logins_[i].credentials.account);
    }

    const NodeId self = view()->self.id;
    store::Transaction tx(db, needs, {store::Fence{self, store::writer::logins}, {}, &spare_ids_});
    tx.rows.finished_commands = finished_commands_;
    for (std::size_t i = 0; i < batch.logouts; ++i) log_out(tx.rows, self, logouts_[i]);
    for (std::size_t i = 0; i < batch.logins.size(); ++i) {
      // A client soon gives up on a login and makes another, which the older one must not replace.
      const bool is_stale = Clock::now() - logins_[i].read_at > max_request_wait;
      batch.logins[i] = is_stale ? store::LoginResult{reason::store_unavailable}
                                 : log_in(tx.rows, self, logins_[i].credentials);
    }
    commit(tx);
  }

  void finish(Batch& batch) {
    node().metrics.store_requests.Set(static_cast<double>(batch.logins.size()));
    limit_.note_stored();
    finished_commands_.clear();
    remove_and_reply(batch);
  }

  void remove_and_reply(Batch& batch) {
    logouts_.erase(logouts_.begin(), logouts_.begin() + static_cast<std::ptrdiff_t>(batch.logouts));
    for (store::LoginResult& result : batch.logins) {
      reply(logins_.front(), std::move(result));
      logins_.pop_front();
    }
  }

  /// Tries a smaller batch next. A request that is rejected alone is refused.
  void narrow_down(Batch& batch) {
    limit_.note_rejected(batch.size());
    if (batch.size() > 1) return;
    spdlog::error("the database rejects a request: {}", connection().failure());
    if (batch.size() == 0) return refuse_all();
    std::ranges::fill(batch.logins, store::LoginResult{reason::store_unavailable});
    remove_and_reply(batch);
  }

  // The commit may have been stored although its logins are refused. So each is logged out again,
  // before any later login could get the same connection number.
  void give_up(const Batch& batch) {
    for (const store::LoginResult& login : batch.logins) {
      if (login.identity.connection != 0) logouts_.push_front(login.identity);
    }
    refuse_all();
  }

  void refuse_all() {
    refuse_older_than(Clock::time_point::max());
    retry_later();
  }

  void refuse_older_than(Clock::time_point time) {
    for (; !logins_.empty() && logins_.front().read_at < time; logins_.pop_front()) {
      reply(logins_.front(), {reason::store_unavailable});
    }
  }

  void reply(const StoreLogin& request, store::LoginResult result) const {
    tell(node().object_manager, LoginStored{request.session, std::move(result)});
  }

  std::deque<store::Identity> logouts_;  ///< At most one for each login that was stored.
  std::deque<StoreLogin> logins_;
  std::vector<store::CommandId> finished_commands_;  ///< The next transaction deletes them.
  BatchLimit limit_{2 * max_of_each_kind};
  store::SpareIds spare_ids_;
};

}  // namespace

LoginsActor spawn_logins(Loop& loop, const Context& node, SharedConnection connection,
                         SharedClusterView view) {
  return spawn_on<Logins>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
