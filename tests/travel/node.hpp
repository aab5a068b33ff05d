#pragma once

#include "store/backlog.hpp"
#include "travel/room.hpp"
#include "travel/session.hpp"

namespace troupe::simulation {

/// One connection between two nodes. What is on its way when it breaks is lost.
struct Link {
  bool is_broken = false;
};

/// One generation of a node: what its shard, its links and its database actors do.
class Node {
 public:
  Node(Cluster& cluster, NodeId id);

  /// The process ends.
  void stop();

  // Its peers.

  void learn_of(NodeId peer) { peers_[peer]; }
  void forget(NodeId peer);
  bool wants_link(NodeId peer) const;
  void take_link(NodeId peer, std::shared_ptr<Link> link);
  void break_link(NodeId peer);

  // Its sessions.

  Session& accept(Client& client);
  void disconnect(ObjectId player, std::int64_t connection);
  void summon(ObjectId player);
  void route(actors::RouteToRoom route);
  void submit(NodeId owner, RoomId room, room::Epoch epoch, actors::SubmitInput submit);

  // Its rooms.

  void open(RoomId room);
  Room* find_room(RoomId room);
  void move_a_room();
  void close_a_room();
  void persist(store::RoomRecord record);

  /// Runs `task` on the session that has this attach, unless the message is lost with a link.
  void to_session(actors::AttachId attach_id, const std::function<void(Session&)>& task);
  void send_detached(const actors::Detached& detached);

  // The database.

  bool reaches_database() const;

  /// Runs `task` a moment later, unless the node has stopped by then.
  void later(Scheduler::Task task);

  const NodeId id;
  bool is_running = true;
  bool is_cut_off = false;  ///< From the database, for good.

 private:
  struct Peer {
    std::shared_ptr<Link> link;  ///< Null while this side knows it to be down.
    Scheduler::Channel channel;
    std::map<std::uint64_t, actors::RouteToRoom> held;  ///< Attaches that wait for the link.
    std::set<std::uint64_t> local_attaches;             ///< Our sessions' attaches across the link.
    std::map<std::uint64_t, actors::RouteToRoom>
        remote_attaches;  ///< The attaches of the peer's sessions.
  };

  void send(Scheduler::Channel& channel, Scheduler::Task task);
  void send(NodeId peer, const std::function<void(Node& receiver, Peer& sender)>& task);
  void lose_link(NodeId peer);
  void forward(const actors::RouteToRoom& route);
  void take(const actors::RouteToRoom& route);
  void reject(const actors::RouteToRoom& route);
  Session& session_of(actors::AttachId attach_id) { return sessions_.at(attach_id.serial >> 24); }
  Room* any_room();
  void commit();
  void finish_commit(const std::vector<store::RoomRecord>& records,
                     const std::vector<store::RoomProgress>& progress);

  Cluster& cluster_;
  Scheduler::Channel to_shard_;
  Scheduler::Channel to_rooms_;
  Scheduler::Channel to_sessions_;
  std::map<NodeId, Peer> peers_;  ///< Those in its view.
  std::deque<Session> sessions_;
  std::deque<Room> rooms_;  ///< Also those that have ended.
  std::map<RoomId, std::vector<actors::RouteToRoom>> opening_;
  store::Backlog backlog_{1 << 20};
  bool is_committing_ = false;
};

}  // namespace troupe::simulation
