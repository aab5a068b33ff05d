#include <unordered_map>

#include "actors/player_table.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "actors/waiting_room.hpp"
#include "core/reason.hpp"
#include "core/text.hpp"
#include "net/login_token.hpp"

namespace troupe::actors {
namespace {

/// Adds, finds and removes the players that are connected to this node, and gives them their ids.
class ObjectManager final : public LoopActor<ObjectManager, ObjectManagerActor> {
 public:
  // Each node counts from a serial of its own, so the store seldom has to skip a taken one.
  ObjectManager(caf::actor_config& config, Loop& loop, const Context& node, View view)
      : LoopActor(config, loop, node),
        view_(std::move(view)),
        ids_{static_cast<std::uint32_t>(view_->self.id % max_serial)} {}

  void on(const Connected& arrival) {
    const auto oldest =
        waiting_.add(arrival.session, arrival.address, settings().waiting_per_address);
    if (oldest) tell(*oldest, Dismiss{reason::too_many_connections});
  }

  void on(AddPlayer& request) {
    waiting_.remove(request.session);
    auto refusal = turn_away(request.credentials);
    if (!refusal) refusal = authenticate(request.credentials);
    if (refusal) return tell(request.session, std::move(*refusal));

    sessions_[request.session] = {};
    tell(node().store,
         LogIn{request.session, std::move(request.credentials), request.read_at, ids_});
    ids_.allocate(ObjectType::player, [&](ObjectId id) { return players_.find(id) != nullptr; });
  }

  void on(LoggedIn& answer) {
    const store::Identity& identity = answer.login.identity;
    const bool is_admitted = answer.login.refusal.empty();
    const auto session = sessions_.find(answer.session);
    if (session == sessions_.end()) {
      if (is_admitted) tell(node().store, LogOut{identity});
      return;
    }
    if (is_admitted) {
      session->second = identity;
      dismiss(identity.player, identity.connection, reason::replaced);
      players_.add(identity.player, {answer.session, identity.connection});
    }
    tell(answer.session, Admitted{std::move(answer.login), view_});
  }

  void on(const RemovePlayer& request) {
    waiting_.remove(request.session);
    const auto session = sessions_.extract(request.session);
    if (!session) return;
    if (session.mapped().player == ObjectId::none)
      return tell(node().store, Withdraw{request.session});
    const store::Identity& identity = session.mapped();
    const Player* player = players_.find(identity.player);
    if (player != nullptr && player->session == request.session) players_.remove(identity.player);
    tell(node().store, LogOut{identity});
  }

  void on(Obey& message) {
    using Kind = store::Order::Kind;
    store::Order& order = message.order;
    if (order.kind == Kind::dismiss_player)
      return dismiss(order.player, order.number, order.reason);
    const Notify notice{std::make_shared<const Bytes>(std::move(order.messages))};
    if (order.player == ObjectId::none) {
      for (const auto& [session, identity] : sessions_) tell(session, notice);
    } else if (const Player* player = players_.find(order.player)) {
      order.kind == Kind::mute_player
          ? tell(player->session, Mute{std::chrono::milliseconds(order.number)})
          : tell(player->session, notice);
    }
  }

  void on(const DismissAll& order) {
    auto gateways = view_->gateways();
    std::erase(gateways, view_->self.address);
    for (std::size_t count = 0; const auto& [session, identity] : sessions_) {
      if (count++ == order.limit) break;
      tell(session, Dismiss{order.reason, true, gateways});
    }
  }

  void on(ViewChanged& change) { view_ = std::move(change.view); }

 private:
  struct Player {
    SessionActor session;
    std::int64_t connection = 0;
  };

  /// A player who resumes is still in a room, so a busy node takes it back.
  std::optional<Dismiss> turn_away(const store::Credentials& credentials) {
    const store::NodeState state = view_->self.report.state;
    if (state == store::NodeState::stopping ||
        (state == store::NodeState::draining && !view_->gateways().empty())) {
      return Dismiss{reason::draining, true, view_->gateways()};
    }
    const bool is_new = credentials.kind != store::Credentials::Kind::resume;
    if (sessions_.size() >= settings().max_players || (is_new && !has_headroom())) {
      return Dismiss{reason::busy, true, view_->gateways()};
    }
    return std::nullopt;
  }

  /// A player's load shows only some time after its login. So as the node fills, it lets players in
  /// no faster than would use up what is left in that time.
  bool has_headroom() {
    if (node().metrics.is_busy.Value() > 0) return false;
    const double used = node().metrics.loop_utilization.Value();
    const double limit = settings().busy_percent / 100.0;
    if (used < limit / 2 || limit >= 1) return true;
    const double seats_left = node().metrics.players.Value() * (limit - used) / used;
    const int per_second = std::max(100, static_cast<int>(seats_left));
    return admissions_.allow({per_second, per_second / 5}, Clock::now());
  }

  /// Checking a signature takes too long for a game loop, so it happens here.
  std::optional<Dismiss> authenticate(store::Credentials& credentials) const {
    using Kind = store::Credentials::Kind;
    if (credentials.kind == Kind::guest && !settings().allows_guests) {
      return Dismiss{.reason = reason::guests_not_allowed,
                     .detail = "the server was started without --guests"};
    }
    if (credentials.kind == Kind::token) {
      const auto account = net::account_of_token(credentials.account, settings().login_keys);
      if (!account)
        return Dismiss{.reason = reason::bad_token,
                       .detail = "the token is expired or wrongly signed"};
      credentials.account = *account;
    }
    if (is_plain_line(credentials.account, max_name_bytes)) return std::nullopt;
    return Dismiss{.reason = reason::bad_name,
                   .detail = fmt::format("a name is 1 to {} bytes of text", max_name_bytes)};
  }

  /// Only if the player's connection is this one or an older one.
  void dismiss(ObjectId id, std::int64_t connection, const std::string& reason) const {
    const Player* player = players_.find(id);
    if (player != nullptr && player->connection <= connection)
      tell(player->session, Dismiss{reason});
  }

  View view_;
  WaitingRoom<SessionActor> waiting_;
  net::RateLimit admissions_;
  IdAllocator ids_;
  PlayerTable<Player> players_;
  std::unordered_map<SessionActor, store::Identity> sessions_;  ///< Also those still logging in.
};

}  // namespace

ObjectManagerActor spawn_object_manager(Loop& loop, const Context& node, View view) {
  return spawn_on<ObjectManager>(loop, node, std::move(view));
}

}  // namespace troupe::actors
