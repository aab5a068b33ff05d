#include <optional>
#include <unordered_map>
#include <utility>

#include "actors/player_table.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "core/invariant.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

/// The one place on a node that adds, finds and removes the connected players by their ids.
///
/// An id comes from the database, so adding a player stores its login, and removing it stores its
/// logout. Commands from the database name a player by id, and reach its session from here.
class ObjectManager final : public LoopActor<ObjectManager, ObjectManagerActor> {
 public:
  ObjectManager(caf::actor_config& config, Loop& loop, const Context& node, SharedClusterView view)
      : LoopActor(config, loop, node), view_(std::move(view)) {}

  void on(AddPlayer& request) {
    LoginRequest& login = request.login;
    const bool is_new = sessions_.try_emplace(login.session).second;
    check_invariant(is_new, "a session is added once");
    tell(node().logins, StoreLogin{login.session, std::move(login.credentials), login.read_at});
  }

  void on(LoginStored& stored) {
    const store::Identity& identity = stored.login.identity;
    const bool is_accepted = stored.login.refusal.empty();
    const auto session = sessions_.find(stored.session);
    if (session == sessions_.end()) {
      // The session closed while its login was being stored.
      if (is_accepted) tell(node().logins, StoreLogout{identity});
      return;
    }
    if (is_accepted) {
      session->second = identity;
      disconnect(identity.player, identity.connection, {reason::replaced});
      players_.add(identity.player, {stored.session, identity.connection});
    } else {
      sessions_.erase(session);
    }
    tell(stored.session, LoginReply{std::move(stored.login), view_});
    tell(node().admission, LoginFinished{stored.session});
  }

  void on(const RemovePlayer& request) {
    const auto session = sessions_.extract(request.session);
    if (!session) return;  // The database has refused its login.
    const std::optional<store::Identity>& identity = session.mapped();
    if (!identity) return tell(node().logins, CancelLogin{request.session});

    // A newer session of the same player may have taken this one's place.
    const Player* player = players_.find(identity->player);
    if (player != nullptr && player->session == request.session) players_.remove(identity->player);
    tell(node().logins, StoreLogout{*identity});
  }

  void on(RunCommand& message) {
    using Kind = store::Command::Kind;
    store::Command& command = message.command;
    if (command.kind == Kind::disconnect_player) {
      const std::string detail(text_of(command.messages));
      disconnect(command.player, command.number, {command.reason, false, {}, detail});
    } else if (command.kind == Kind::summon_player) {
      tell_player(command.player, SeatAssigned{});
    } else if (command.kind == Kind::mute_player) {
      tell_player(command.player, Mute{std::chrono::milliseconds(command.number)});
    } else {
      send_to_clients(command.player, std::move(command.messages));
    }
  }

  void on(const DisconnectAll& request) {
    auto gateways = view_->gateways();
    std::erase(gateways, view_->self.address);
    for (std::size_t count = 0; const auto& [session, identity] : sessions_) {
      if (count++ == request.limit) break;
      tell(session, Disconnect{request.reason, true, gateways});
    }
  }

  void on(ViewChanged& change) { view_ = std::move(change.view); }

 private:
  struct Player {
    SessionActor session;
    std::int64_t connection = 0;  ///< It rises with each login and each resume of the account.
  };

  /// Does nothing if the player is not connected to this node.
  template <class Message>
  void tell_player(ObjectId id, Message message) const {
    if (const Player* player = players_.find(id)) tell(player->session, std::move(message));
  }

  /// ObjectId::none stands for all players.
  void send_to_clients(ObjectId id, Bytes messages) const {
    const SendToClient message{std::make_shared<const Bytes>(std::move(messages))};
    if (id != ObjectId::none) return tell_player(id, message);
    for (const auto& [session, identity] : sessions_) tell(session, message);
  }

  /// Does nothing if the player has connected again since `connection`.
  void disconnect(ObjectId id, std::int64_t connection, Disconnect message) const {
    const Player* player = players_.find(id);
    if (player != nullptr && player->connection <= connection) {
      tell(player->session, std::move(message));
    }
  }

  SharedClusterView view_;
  PlayerTable<Player> players_;  ///< It has the newest session of each player.

  /// All the sessions that were added. One has no identity while its login is being stored.
  std::unordered_map<SessionActor, std::optional<store::Identity>> sessions_;
};

}  // namespace

ObjectManagerActor spawn_object_manager(Loop& loop, const Context& node, SharedClusterView view) {
  return spawn_on<ObjectManager>(loop, node, std::move(view));
}

}  // namespace troupe::actors
