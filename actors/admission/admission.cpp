#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "actors/admission/anonymous_connections.hpp"
#include "actors/admission/login_queue.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "core/text.hpp"
#include "net/descriptors.hpp"
#include "net/login_token.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

/// This many let one full transaction gather while another is being committed.
constexpr std::size_t max_logins_at_database = 1000;

/// Checking tokens must not keep the control loop from its other work for longer than this.
constexpr std::chrono::milliseconds time_slice{2};

/// A client gives up on a login after 5 s, and the database needs part of that time.
constexpr std::chrono::seconds max_wait_for_keys{3};
constexpr std::chrono::milliseconds keys_check_interval{20};
constexpr std::size_t max_logins_awaiting_keys = 1000;

/// Decides which logins the node takes, and passes those to the object manager. A login waits in a
/// queue until the database has time for it. Only then is its token checked, so a login that the
/// node has to refuse costs little.
class Admission final : public LoopActor<Admission, AdmissionActor> {
 public:
  Admission(caf::actor_config& config, Loop& loop, const Context& node, SharedClusterView view)
      : LoopActor(config, loop, node),
        view_(std::move(view)),
        tokens_(node.settings.sign_in, [&node] { node.metrics.key_set_failures.Increment(); }),
        anonymous_(node.settings.waiting_per_address),
        alarm_(loop) {}

  void on(const SessionOpened& opened) {
    anonymous_.add(opened.session, opened.address, Clock::now());
    close_excess_connections();
  }

  void on(LoginRequest& request) {
    const SessionActor session = request.session;
    anonymous_.remove(session);
    if (auto refusal = check_capacity(request.credentials)) {
      return tell(session, std::move(*refusal));
    }
    const bool is_resume = request.credentials.kind == store::Credentials::Kind::resume;
    if (!queue_.add(session, std::move(request), is_resume, Clock::now())) {
      return tell(session, busy());
    }
    alarm_.ring_by(Clock::now(), handle());
  }

  void on(const LoginFinished& finished) { at_database_.erase(finished.session); }

  void on(const SessionClosed& closed) {
    anonymous_.remove(closed.session);
    queue_.remove(closed.session);
    awaiting_keys_.erase(closed.session);
    at_database_.erase(closed.session);
    if (admitted_.erase(closed.session) > 0) {
      tell(node().object_manager, RemovePlayer{closed.session});
    }
  }

  void on(ViewChanged& change) { view_ = std::move(change.view); }

  /// Works through the queue for one time slice.
  void on(Alarm) {
    close_excess_connections();
    const auto now = Clock::now();
    review_logins_awaiting_keys(now);
    while (const auto expired = queue_.take_expired(now)) tell(expired->session, busy());
    while (at_database_.size() < max_logins_at_database && Clock::now() < now + time_slice) {
      auto request = queue_.take_next([this] { return has_headroom(); });
      if (!request) break;
      admit(std::move(*request));
    }
    // The short gap after a slice lets the loop's other actors run.
    if (!queue_.empty()) alarm_.ring_by(now + time_slice + time_slice / 8, handle());
    if (!awaiting_keys_.empty()) alarm_.ring_by(now + keys_check_interval, handle());
  }

 private:
  /// A login whose token can be checked only when its issuer's keys have been fetched.
  struct AwaitingKeys {
    LoginRequest request;
    Disconnect refusal;  ///< It is sent if the keys do not come in time.
  };

  void close_excess_connections() {
    constexpr std::chrono::milliseconds check_interval{100};
    const auto now = Clock::now();
    for (const auto& [session, address] : anonymous_.take_excess(now)) {
      spdlog::info("disconnecting a client at {}: {}", address, reason::too_many_connections);
      tell(session, Disconnect{reason::too_many_connections, true});
    }
    if (anonymous_.is_any_over_limit()) alarm_.ring_by(now + check_interval, handle());
  }

  void admit(LoginRequest request) {
    // The node may have filled up, or begun to drain, while the login waited.
    if (auto refusal = check_capacity(request.credentials)) {
      return tell(request.session, std::move(*refusal));
    }
    const bool has_token = request.credentials.kind == store::Credentials::Kind::token;
    if (has_token && !check_token(request)) return;
    if (auto refusal = check_name(request.credentials)) {
      return tell(request.session, std::move(*refusal));
    }
    admitted_.insert(request.session);
    at_database_.insert(request.session);
    tell(node().object_manager, AddPlayer{std::move(request)});
  }

  /// Replaces the token with its account. Returns false if the login is refused or has to wait.
  /// This is not the session's job, because checking a signature takes too long for a game loop.
  bool check_token(LoginRequest& request) {
    using enum net::TokenCheck::Result;
    net::TokenCheck check = tokens_.check(request.credentials.account);
    if (check.result == passed) {
      request.credentials.account = std::move(check.account);
      request.credentials.issuer = std::move(check.issuer);
      request.credentials.display_name = std::move(check.display_name);
      return true;
    }
    Disconnect refusal{check.result == refused ? reason::bad_token : reason::issuer_unavailable,
                       check.result != refused};
    refusal.detail = std::move(check.cause);
    if (check.result == keys_pending && awaiting_keys_.size() < max_logins_awaiting_keys) {
      awaiting_keys_[request.session] = {request, std::move(refusal)};
    } else {
      tell(request.session, std::move(refusal));
    }
    return false;
  }

  /// After each fetch of a key set, the logins that wait for keys go back into the queue.
  void review_logins_awaiting_keys(Clock::time_point now) {
    const std::uint64_t fetches = tokens_.finished_fetches();
    const bool has_fetched = std::exchange(fetches_seen_, fetches) != fetches;
    std::erase_if(awaiting_keys_, [&](const auto& entry) {
      const auto& [session, login] = entry;
      const bool has_expired = now - login.request.read_at >= max_wait_for_keys;
      if (has_expired) {
        tell(session, login.refusal);
      } else if (has_fetched && !queue_.add(session, login.request, false, now)) {
        tell(session, busy());
      }
      return has_expired || has_fetched;
    });
  }

  Disconnect busy() const { return {reason::busy, true, view_->gateways()}; }

  /// Returns a refusal if the node is draining, full or too busy for this kind of login.
  std::optional<Disconnect> check_capacity(const store::Credentials& credentials) const {
    const store::NodeState state = view_->self.report.state;
    if (state == store::NodeState::stopping ||
        (state == store::NodeState::draining && !view_->gateways().empty())) {
      return Disconnect{reason::draining, true, view_->gateways()};
    }
    const std::size_t max_players =
        std::min(settings().max_players, net::descriptors_for_players(descriptors_at_start_));
    if (admitted_.size() >= max_players) return busy();

    // A player who resumes is still in a room, so even a busy node takes it back.
    const bool is_new = credentials.kind != store::Credentials::Kind::resume;
    if (is_new && node().metrics.is_busy.Value() > 0) return busy();
    return std::nullopt;
  }

  /// Whether one more new player may log in now. A player's load shows only about a second after
  /// its login. So once the node is half busy, it admits no more players in a second than it
  /// estimates that it has room for.
  bool has_headroom() {
    constexpr int min_per_second = 100;
    const double used = node().metrics.loop_utilization.Value();
    const double limit = settings().busy_percent / 100.0;
    if (used < limit / 2 || limit >= 1) return true;
    const double players_left = node().metrics.players.Value() * (limit - used) / used;
    const int per_second = std::max(min_per_second, static_cast<int>(players_left));
    return new_logins_.allow({per_second, per_second / 5}, Clock::now());
  }

  /// Returns a refusal if this kind of login can never have this account name.
  std::optional<Disconnect> check_name(const store::Credentials& credentials) const {
    using Kind = store::Credentials::Kind;
    if (credentials.kind == Kind::guest && !settings().allows_guests) {
      return Disconnect{.reason = reason::guests_not_allowed,
                        .detail = "the server was started without --guests"};
    }
    if (!is_plain_line(credentials.account, max_name_bytes)) {
      return Disconnect{.reason = reason::bad_name,
                        .detail = fmt::format("a name is 1 to {} bytes of text", max_name_bytes)};
    }
    const net::Issuer* issuer = tokens_.issuer_of_account(credentials.account);
    if (issuer == nullptr || credentials.kind == Kind::resume ||
        issuer->id() == credentials.issuer) {
      return std::nullopt;
    }
    return Disconnect{
        .reason = reason::name_taken,
        .detail = fmt::format("names that begin with '{}:' belong to that issuer", issuer->label)};
  }

  SharedClusterView view_;
  net::TokenVerifier tokens_;
  std::uint64_t fetches_seen_ = 0;
  std::size_t descriptors_at_start_ = net::open_descriptors();
  net::RateLimit new_logins_;

  // A session is in at most one of these four at a time.
  AnonymousConnections<SessionActor> anonymous_;
  LoginQueue<SessionActor, LoginRequest> queue_;
  std::unordered_map<SessionActor, AwaitingKeys> awaiting_keys_;
  std::unordered_set<SessionActor> admitted_;

  /// The admitted sessions whose logins the database has yet to answer.
  std::unordered_set<SessionActor> at_database_;
  AlarmClock alarm_;
};

}  // namespace

AdmissionActor spawn_admission(Loop& loop, const Context& node, SharedClusterView view) {
  return spawn_on<Admission>(loop, node, std::move(view));
}

}  // namespace troupe::actors
