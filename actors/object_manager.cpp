#include <unordered_map>

#include "actors/player_table.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "core/reason.hpp"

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

  void on(AddPlayer& request) {
    const auto gateways = view_->gateways();
    const store::NodeState state = view_->self.report.state;
    if (state == store::NodeState::stopping ||
        (state == store::NodeState::draining && !gateways.empty())) {
      return tell(request.session, Dismiss{reason::draining, true, gateways});
    }
    sessions_[request.session] = {};
    tell(node().store, LogIn{request.session, std::move(request.credentials), ids_});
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
      on(DismissPlayer{identity.player, identity.connection, reason::replaced});
      players_.add(identity.player, {answer.session, identity.connection});
    }
    tell(answer.session, Admitted{std::move(answer.login), view_});
  }

  void on(const RemovePlayer& request) {
    const auto session = sessions_.extract(request.session);
    if (!session || session.mapped().player == ObjectId::none) return;
    const store::Identity& identity = session.mapped();
    const Player* player = players_.find(identity.player);
    if (player != nullptr && player->session == request.session) players_.remove(identity.player);
    tell(node().store, LogOut{identity});
  }

  void on(const DismissPlayer& order) {
    const Player* player = players_.find(order.player);
    if (player == nullptr || player->connection > order.connection) return;
    tell(player->session, Dismiss{order.reason});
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

  View view_;
  IdAllocator ids_;
  PlayerTable<Player> players_;
  std::unordered_map<SessionActor, store::Identity> sessions_;  ///< Also those still logging in.
};

}  // namespace

ObjectManagerActor spawn_object_manager(Loop& loop, const Context& node, View view) {
  return spawn_on<ObjectManager>(loop, node, std::move(view));
}

}  // namespace troupe::actors
