#include <set>
#include <unordered_map>

#include "actors/runtime/loop_actor.hpp"
#include "actors/shard/balancer.hpp"
#include "actors/shard/peers.hpp"
#include "actors/spawn.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t max_rooms_moving_at_once = 500;
constexpr std::size_t max_disconnects_per_heartbeat = 400;

// After this many heartbeats the other nodes know of the drain, and send no more rooms here.
constexpr int heartbeats_before_draining = 2;

// A room that has not moved within this time is asked again.
constexpr std::chrono::seconds move_timeout{2};

// Rebalancing leaves a room where it is for this long.
constexpr std::chrono::seconds pin_when_new{2};
constexpr std::chrono::seconds pin_after_move{60};

/// Starts the rooms that the database gives this node, and routes attaches to the rooms of any
/// node. It also moves rooms away, to drain the node or to even out the load.
class Shard final : public LoopActor<Shard, ShardActor> {
 public:
  Shard(caf::actor_config& config, Loop& loop, const Context& node, SharedClusterView view)
      : LoopActor(config, loop, node),
        view_(std::move(view)),
        self_(view_->self.id),
        rooms_per_loop_(node.game_loops.size()),
        peers_(loop, node) {}

  void on(RouteToRoom& route) {
    if (route.owner != self_) return peers_.forward(route);
    if (const auto room = rooms_.find(route.room); room != rooms_.end()) {
      return tell(room->second.actor, std::move(route));
    }
    // A node usually learns that it owns a room from the first attach to that room.
    if (route.is_attach()) {
      open(route.room).push_back(std::move(route));
    } else if (const auto opening = opening_.find(route.room); opening != opening_.end()) {
      std::erase_if(opening->second,
                    [&](const RouteToRoom& held) { return held.attach_id == route.attach_id; });
    }
  }

  void on(RoomReady& ready) {
    const store::Room row = ready.row;
    if (row.owner != self_) return;
    // A room runs on the game loop that has the fewest.
    const auto loop = std::ranges::min_element(rooms_per_loop_);
    ++*loop;
    services_ += row.is_service ? 1 : 0;
    HostedRoom& room = rooms_[row.id] = {
        .loop = static_cast<std::size_t>(loop - rooms_per_loop_.begin()),
        .kind = row.kind,
        .is_service = row.is_service,
        .pinned_until = Clock::now() + (row.epoch > 1 ? pin_after_move : pin_when_new)};
    const bool has_other_content =
        offered_content_ && ready.machine && ready.machine->origin().content != offered_content_;
    if (has_other_content && has_rules_for(room)) ready.new_content = offered_content_;
    room.actor = spawn_room(*node().game_loops[room.loop], node(), std::move(ready));
    for (RouteToRoom& route : opening_[row.id]) tell(room.actor, std::move(route));
    opening_.erase(row.id);
  }

  void on(RoomMissing missing) {
    if (missing.owner != self_) return;
    std::ranges::for_each(opening_[missing.room], &RouteToRoom::reject);
    opening_.erase(missing.room);
  }

  void on(RoomEnded ended) {
    const auto room = rooms_.find(ended.room);
    if (ended.owner != self_ || room == rooms_.end()) return;
    --rooms_per_loop_[room->second.loop];
    services_ -= room->second.is_service ? 1 : 0;
    rooms_.erase(room);
    if (moving_.erase(ended.room) > 0 && moving_.empty()) move_rooms_away();
  }

  void on(ViewChanged& change) {
    // A view from before this node was marked dead may still be on its way.
    if (change.view->self.id == dead_self_) return;
    view_ = std::move(change.view);
    self_ = view_->self.id;
    peers_.update(*view_);
    node().metrics.rooms.Set(static_cast<double>(rooms_.size()));
    node().metrics.services.Set(static_cast<double>(services_));
    node().metrics.peers.Set(static_cast<double>(peers_.size()));
    update_content();
    update_state();
    if (Clock::now() - moving_since_ > move_timeout) moving_.clear();
    if (moving_.empty()) move_rooms_away();
    if (is_draining() && moving_.empty() && opening_.empty()) disconnect_clients();
  }

  void on(InboxRead& inbox) {
    if (inbox.owner != self_) return;
    for (const RoomId room : inbox.rooms_to_open) {
      if (!rooms_.contains(room)) open(room);
    }
    for (const store::Command& command : inbox.commands) {
      const auto room = rooms_.find(command.room);
      if (room != rooms_.end()) tell(room->second.actor, RunCommand{command});
    }
    for (store::InboxBatch& items : inbox.items) {
      const auto room = rooms_.find(items.room);
      if (room != rooms_.end()) tell(room->second.actor, DeliverItems{std::move(items)});
    }
  }

  void on(InboxChanged changed) { peers_.forward(changed); }

  void on(RoomLoads& loads) {
    if (state_ == store::NodeState::live && settings().rebalances)
      rebalance(std::move(loads.rooms));
  }

  void on(const LinkOpened& opened) { peers_.on(opened); }
  void on(const LinkLost& lost) { peers_.on(lost); }

  void on(NodeFenced fenced) {
    if (fenced.node != self_) return;
    // A node that leaves marks itself dead, and its peers may tell it so before it has exited.
    if (state_ != store::NodeState::stopping || !rooms_.empty()) {
      spdlog::error("the cluster has marked this node dead; dropping its {} rooms", rooms_.size());
    }
    dead_self_ = std::exchange(self_, no_node);
    tell(node().object_manager, DisconnectAll{reason::node_lost, SIZE_MAX});
    for (const auto& [id, room] : std::exchange(rooms_, {})) tell(room.actor, AbandonRoom{});
    peers_.drop_all();
    for (const auto& [id, held] : std::exchange(opening_, {}))
      std::ranges::for_each(held, &RouteToRoom::reject);
    moving_.clear();
    std::ranges::fill(rooms_per_loop_, 0);
    services_ = 0;
    tell(node().lease, RejoinCluster{dead_self_});
  }

 private:
  static constexpr NodeId no_node = -1;

  struct HostedRoom {
    RoomActor actor;
    std::size_t loop = 0;
    std::string kind;
    bool is_service = false;
    Clock::time_point pinned_until;
  };

  /// Begins to open the room, unless that is under way. Returns the attaches that wait for it, of
  /// which each session has at most one.
  std::vector<RouteToRoom>& open(RoomId room) {
    const auto [held, is_new] = opening_.try_emplace(room);
    if (is_new) tell(node().reader, ReadRoom{self_, room});
    return held->second;
  }

  /// Offers new content to the rooms. While the node is still loading the cluster's content, it
  /// offers none. A room that has moved here may have the new content already, and must not go
  /// back.
  void update_content() {
    const bool is_current = view_->content->hash == view_->current_content;
    const content::SharedBundle content = is_current ? view_->content : nullptr;
    if (std::exchange(offered_content_, content) == content || !content) return;
    for (const auto& [id, room] : rooms_) offer_content(room);
  }

  void offer_content(const HostedRoom& room) const {
    if (has_rules_for(room)) tell(room.actor, UseContent{offered_content_});
  }

  bool has_rules_for(const HostedRoom& room) const {
    return view_->self.can_run(room.kind, 0, view_->content->hash);
  }

  void update_state() {
    const store::NodeState state = view_->self.state;
    ++heartbeats_in_state_;
    if (std::exchange(state_, state) == state) return;
    heartbeats_in_state_ = 0;
    spdlog::info("this node is {}, with {} rooms", name_of(state), rooms_.size());
  }

  bool is_draining() const {
    return state_ != store::NodeState::live && heartbeats_in_state_ >= heartbeats_before_draining;
  }

  /// Moves the next group of rooms that must go: all of them in a drain, and otherwise those whose
  /// rules this node lacks. A room that no other node can run stays here. If this node is stopping,
  /// that room waits in the database instead.
  void move_rooms_away() {
    if (!is_draining() && view_->self.report.missing_rules.empty()) return;
    const bool is_stopping = is_draining() && state_ == store::NodeState::stopping;
    moving_since_ = Clock::now();
    for (const auto& [id, room] : rooms_) {
      if (moving_.size() == max_rooms_moving_at_once) break;
      if (!is_draining() && has_rules_for(room)) continue;
      const auto takes_it = [&, &room = room](const store::Node& peer) {
        return can_run(peer, room);
      };
      if (is_stopping || std::ranges::any_of(view_->nodes, takes_it)) {
        moving_.insert(id);
        tell(room.actor, MoveRoom{});
      }
    }
  }

  /// The clients go after the rooms, so that no player has to reconnect while its room is moving.
  void disconnect_clients() const {
    const bool is_stopping = state_ == store::NodeState::stopping;
    if (is_stopping || !view_->gateways().empty()) {
      tell(node().object_manager, DisconnectAll{reason::draining, max_disconnects_per_heartbeat});
    }
    if (is_stopping && node().metrics.players.Value() == 0) tell(node().logins, LeaveCluster{});
  }

  // A peer says which rules it lacks only once it has loaded the content.
  bool can_run(const store::Node& peer, const HostedRoom& room) const {
    const std::string& content = view_->content->hash;
    return peer.takes_rooms() && peer.report.content == content &&
           peer.can_run(room.kind, view_->self.kinds.at(room.kind), content);
  }

  void rebalance(std::vector<store::RoomProgress> loads) {
    const auto now = Clock::now();
    const auto may_move = [&](RoomId id, const store::Node& to) {
      const auto room = rooms_.find(id);
      return room != rooms_.end() && now > room->second.pinned_until && can_run(to, room->second);
    };
    const auto plan = balancer_.plan(self_, view_->nodes, std::move(loads), may_move, now);
    if (!plan.rooms.empty()) spdlog::info("moving {} rooms to even the load", plan.rooms.size());
    for (const RoomId room : plan.rooms) tell(rooms_.at(room).actor, MoveRoom{plan.to});
  }

  SharedClusterView view_;
  content::SharedBundle offered_content_;  ///< What every room has been offered, or null.
  NodeId self_;           ///< It is `no_node` from being marked dead until the node has rejoined.
  NodeId dead_self_ = 0;  ///< The id under which this node was last marked dead.
  store::NodeState state_ = store::NodeState::live;
  std::int64_t heartbeats_in_state_ = 0;

  std::unordered_map<RoomId, HostedRoom> rooms_;
  std::unordered_map<RoomId, std::vector<RouteToRoom>> opening_;
  std::vector<int> rooms_per_loop_;
  int services_ = 0;  ///< How many of the rooms are services.
  Peers peers_;

  Balancer balancer_;
  std::set<RoomId> moving_;  ///< The rooms that move_rooms_away() has asked to move.
  Clock::time_point moving_since_;
};

}  // namespace

ShardActor spawn_shard(Loop& loop, const Context& node, SharedClusterView view) {
  return spawn_on<Shard>(loop, node, std::move(view));
}

}  // namespace troupe::actors
