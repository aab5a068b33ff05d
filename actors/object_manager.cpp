#include <unordered_map>
#include <unordered_set>

#include "actors/login_queue.hpp"
#include "actors/player_table.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "actors/waiting_room.hpp"
#include "core/text.hpp"
#include "net/descriptors.hpp"
#include "net/login_token.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

// Enough for the store to gather one full transaction while it commits another.
constexpr std::size_t most_logins_at_store = 1000;

// Checking tokens must not keep the control loop from its other work for longer than this.
constexpr std::chrono::milliseconds time_slice{2};

// A client gives up on a login after 5 s, and the store needs its share of those.
constexpr std::chrono::seconds longest_wait_for_keys{3};
constexpr std::chrono::milliseconds keys_check_interval{20};
constexpr std::size_t most_logins_awaiting_keys = 1000;

/// Adds, finds and removes the players that are connected to this node. It decides which logins
/// reach the store, and refuses the others before they have cost a token check.
class ObjectManager final : public LoopActor<ObjectManager, ObjectManagerActor> {
 public:
  ObjectManager(caf::actor_config& config, Loop& loop, const Context& node, SharedClusterView view)
      : LoopActor(config, loop, node),
        view_(std::move(view)),
        tokens_(node.settings.sign_in, [&node] { node.metrics.key_set_failures.Increment(); }),
        waiting_(node.settings.waiting_per_address),
        alarm_(loop) {}

  void on(const Connected& arrival) {
    waiting_.add(arrival.session, arrival.address, Clock::now());
    close_idle_connections();
  }

  void on(LoginRequest& request) {
    waiting_.remove(request.session);
    const SessionActor session = request.session;
    const bool is_resume = request.credentials.kind == store::Credentials::Kind::resume;
    if (auto refusal = refusal_of(request.credentials)) return tell(session, std::move(*refusal));
    if (!queue_.add(session, std::move(request), is_resume, Clock::now()))
      return tell(session, busy());
    alarm_.ring_by(Clock::now(), handle());
  }

  void on(Alarm) {
    close_idle_connections();
    const auto now = Clock::now();
    review_logins_awaiting_keys(now);
    while (const auto late = queue_.take_expired(now)) tell(late->session, busy());
    while (at_store_.size() < most_logins_at_store && Clock::now() < now + time_slice) {
      auto request = queue_.take_next([this] { return has_headroom(); });
      if (!request) break;
      log_in(std::move(*request));
    }
    if (!queue_.empty()) alarm_.ring_by(now + time_slice + time_slice / 8, handle());
    if (!awaiting_keys_.empty()) alarm_.ring_by(now + keys_check_interval, handle());
  }

  void on(LoginStored& answer) {
    const store::Identity& identity = answer.login.identity;
    const bool is_admitted = answer.login.refusal.empty();
    const auto session = sessions_.find(answer.session);
    if (session == sessions_.end()) {
      if (is_admitted) tell(node().logins, StoreLogout{identity});
      return;
    }
    at_store_.erase(answer.session);
    if (is_admitted) {
      session->second = identity;
      dismiss(identity.player, identity.connection, {reason::replaced});
      players_.add(identity.player, {answer.session, identity.connection});
    }
    tell(answer.session, LoginReply{std::move(answer.login), view_});
  }

  void on(const RemovePlayer& request) {
    waiting_.remove(request.session);
    queue_.remove(request.session);
    awaiting_keys_.erase(request.session);
    if (at_store_.erase(request.session) > 0) tell(node().logins, CancelLogin{request.session});
    const auto session = sessions_.extract(request.session);
    if (!session || session.mapped().player == ObjectId::none) return;
    const store::Identity& identity = session.mapped();
    const Player* player = players_.find(identity.player);
    if (player != nullptr && player->session == request.session) players_.remove(identity.player);
    tell(node().logins, StoreLogout{identity});
  }

  void on(RunCommand& message) {
    using Kind = store::Command::Kind;
    store::Command& command = message.command;
    if (command.kind == Kind::disconnect_player) {
      const std::string detail(text_of(command.messages));
      return dismiss(command.player, command.number, {command.reason, false, {}, detail});
    }
    if (command.kind == Kind::summon_player) {
      if (const Player* player = players_.find(command.player))
        tell(player->session, SeatAssigned{});
      return;
    }
    const SendToClient notice{std::make_shared<const Bytes>(std::move(command.messages))};
    if (command.player == ObjectId::none) {
      for (const auto& [session, identity] : sessions_) tell(session, notice);
    } else if (const Player* player = players_.find(command.player)) {
      command.kind == Kind::mute_player
          ? tell(player->session, Mute{std::chrono::milliseconds(command.number)})
          : tell(player->session, notice);
    }
  }

  void on(const DisconnectAll& command) {
    auto gateways = view_->gateways();
    std::erase(gateways, view_->self.address);
    for (std::size_t count = 0; const auto& [session, identity] : sessions_) {
      if (count++ == command.limit) break;
      tell(session, Disconnect{command.reason, true, gateways});
    }
  }

  void on(ViewChanged& change) { view_ = std::move(change.view); }

 private:
  struct Player {
    SessionActor session;
    std::int64_t connection = 0;
  };

  struct AwaitingKeys {
    LoginRequest request;
    Disconnect refusal;  ///< If they do not come in time.
  };

  void close_idle_connections() {
    constexpr std::chrono::milliseconds check_interval{100};
    const auto now = Clock::now();
    for (const auto& [session, address] : waiting_.take_surplus(now)) {
      spdlog::info("disconnecting a client at {}: {}", address, reason::too_many_connections);
      tell(session, Disconnect{reason::too_many_connections, true});
    }
    if (waiting_.is_crowded()) alarm_.ring_by(now + check_interval, handle());
  }

  void log_in(LoginRequest request) {
    // The node may have filled up, or begun to drain, while the login waited.
    if (auto refusal = refusal_of(request.credentials))
      return tell(request.session, std::move(*refusal));
    if (request.credentials.kind == store::Credentials::Kind::token && !check_token(request))
      return;
    if (auto refusal = refusal_of_name(request.credentials))
      return tell(request.session, std::move(*refusal));

    sessions_[request.session] = {};
    at_store_.insert(request.session);
    tell(node().logins,
         StoreLogin{request.session, std::move(request.credentials), request.read_at});
  }

  /// Replaces the token with its account. Returns false if the login is refused, or has to wait.
  /// Checking a signature takes too long for a game loop, so it happens here.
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
    if (check.result == keys_pending && awaiting_keys_.size() < most_logins_awaiting_keys) {
      awaiting_keys_[request.session] = {request, std::move(refusal)};
    } else {
      tell(request.session, std::move(refusal));
    }
    return false;
  }

  /// After each fetch of a key set, the logins that wait for one go back into the queue.
  void review_logins_awaiting_keys(Clock::time_point now) {
    const std::uint64_t fetches = tokens_.finished_fetches();
    const bool has_fetched = std::exchange(fetches_, fetches) != fetches;
    std::erase_if(awaiting_keys_, [&](const auto& entry) {
      const auto& [session, login] = entry;
      const bool is_late = now - login.request.read_at >= longest_wait_for_keys;
      if (is_late) {
        tell(session, login.refusal);
      } else if (has_fetched && !queue_.add(session, login.request, false, now)) {
        tell(session, busy());
      }
      return is_late || has_fetched;
    });
  }

  Disconnect busy() const { return {reason::busy, true, view_->gateways()}; }

  /// Why the node takes no such login now, whoever it is from.
  std::optional<Disconnect> refusal_of(const store::Credentials& credentials) const {
    const store::NodeState state = view_->self.report.state;
    if (state == store::NodeState::stopping ||
        (state == store::NodeState::draining && !view_->gateways().empty())) {
      return Disconnect{reason::draining, true, view_->gateways()};
    }
    const std::size_t most_players =
        std::min(settings().max_players, net::descriptors_for_players(descriptors_at_start_));
    if (sessions_.size() >= most_players) return busy();

    // A player who resumes is still in a room, so a busy node takes it back.
    const bool is_new = credentials.kind != store::Credentials::Kind::resume;
    if (is_new && node().metrics.is_busy.Value() > 0) return busy();
    return std::nullopt;
  }

  /// A player's load shows only some time after its login. So as the node fills, it lets players in
  /// no faster than would use up what is left in that time.
  bool has_headroom() {
    const double used = node().metrics.loop_utilization.Value();
    const double limit = settings().busy_percent / 100.0;
    if (used < limit / 2 || limit >= 1) return true;
    const double seats_left = node().metrics.players.Value() * (limit - used) / used;
    const int per_second = std::max(100, static_cast<int>(seats_left));
    return admissions_.allow({per_second, per_second / 5}, Clock::now());
  }

  /// Why this kind of login cannot have the name, whatever the store knows of it.
  std::optional<Disconnect> refusal_of_name(const store::Credentials& credentials) const {
    using Kind = store::Credentials::Kind;
    if (credentials.kind == Kind::guest && !settings().allows_guests) {
      return Disconnect{.reason = reason::guests_not_allowed,
                        .detail = "the server was started without --guests"};
    }
    if (!is_plain_line(credentials.account, max_name_bytes)) {
      return Disconnect{.reason = reason::bad_name,
                        .detail = fmt::format("a name is 1 to {} bytes of text", max_name_bytes)};
    }
    const net::Issuer* owner = tokens_.issuer_of_account(credentials.account);
    if (owner == nullptr || credentials.kind == Kind::resume || owner->id() == credentials.issuer) {
      return std::nullopt;
    }
    return Disconnect{
        .reason = reason::name_taken,
        .detail = fmt::format("names that begin with '{}:' belong to that issuer", owner->label)};
  }

  /// Only if the player's connection is this one or an older one.
  void dismiss(ObjectId id, std::int64_t connection, Disconnect dismissal) const {
    const Player* player = players_.find(id);
    if (player != nullptr && player->connection <= connection)
      tell(player->session, std::move(dismissal));
  }

  SharedClusterView view_;
  net::TokenVerifier tokens_;
  std::size_t descriptors_at_start_ = net::open_descriptors();
  WaitingRoom<SessionActor> waiting_;
  LoginQueue<SessionActor, LoginRequest> queue_;
  net::RateLimit admissions_;
  std::unordered_map<SessionActor, AwaitingKeys> awaiting_keys_;
  std::uint64_t fetches_ = 0;                  ///< Of key sets, as last seen.
  std::unordered_set<SessionActor> at_store_;  ///< Their logins await the store's answer.
  PlayerTable<Player> players_;
  std::unordered_map<SessionActor, store::Identity> sessions_;  ///< Also those at the store.
  AlarmClock alarm_;
};

}  // namespace

ObjectManagerActor spawn_object_manager(Loop& loop, const Context& node, SharedClusterView view) {
  return spawn_on<ObjectManager>(loop, node, std::move(view));
}

}  // namespace troupe::actors
