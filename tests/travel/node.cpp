#include "travel/node.hpp"

#include "travel/cluster.hpp"

namespace troupe::simulation {

using actors::Detached;
using actors::RouteToRoom;

Node::Node(Cluster& cluster, NodeId id) : id(id), cluster_(cluster) {
  cluster_.scheduler.every(store::commit_interval, [this] {
    backlog_.make_all_due();
    commit();
    return is_running;
  });
}

void Node::stop() {
  if (!is_running) return;
  for (const auto& [peer, entry] : peers_) break_link(peer);
  is_running = false;
  for (Session& session : sessions_) session.end();
}

void Node::later(Scheduler::Task task) {
  Scheduler::Channel unordered;
  send(unordered, std::move(task));
}

void Node::send(Scheduler::Channel& channel, Scheduler::Task task) {
  if (!is_running) return;
  cluster_.scheduler.send(channel, [this, task = std::move(task)] {
    if (is_running) task();
  });
}

// Links

void Node::send(NodeId peer, const std::function<void(Node&, Peer&)>& task) {
  Peer& entry = peers_.at(peer);
  cluster_.scheduler.send(entry.channel, [=, this, link = entry.link] {
    if (link->is_broken) return;
    Node& receiver = *cluster_.find_node(peer);
    task(receiver, receiver.peers_.at(id));
  });
}

void Node::forget(NodeId peer) {
  if (!is_running || !peers_.contains(peer)) return;
  break_link(peer);
  lose_link(peer);
  const Peer gone = std::move(peers_.extract(peer).mapped());
  for (const auto& [serial, attach] : gone.held) reject(attach);
}

bool Node::wants_link(NodeId peer) const {
  return is_running && peers_.contains(peer) && !peers_.at(peer).link;
}

void Node::take_link(NodeId peer, std::shared_ptr<Link> link) {
  peers_.at(peer).link = std::move(link);
  for (const auto& [serial, attach] : std::exchange(peers_.at(peer).held, {})) route(attach);
}

// Each side notices in its own time.
void Node::break_link(NodeId peer) {
  if (!is_running || !peers_.contains(peer)) return;
  const std::shared_ptr<Link> link = peers_.at(peer).link;
  if (!link || std::exchange(link->is_broken, true)) return;
  cluster_.trace("the link between {} and {} breaks", id, peer);
  for (const auto& [self, other] : {std::pair(id, peer), std::pair(peer, id)}) {
    Scheduler& scheduler = cluster_.scheduler;
    const Span delay = scheduler.one_in(8) ? cluster_.timing.link_silence() : scheduler.latency();
    scheduler.after(delay, [=, this, self = self, other = other] {
      Node* node = cluster_.find_node(self);
      if (node != nullptr && node->peers_.contains(other)) node->lose_link(other);
    });
  }
}

void Node::lose_link(NodeId peer) {
  Peer& entry = peers_.at(peer);
  entry.link.reset();
  for (const std::uint64_t serial : std::exchange(entry.local_attaches, {})) {
    send_detached({{id, serial}, Detached::Cause::link_lost});
  }
  for (auto& [serial, attach] : std::exchange(entry.remote_attaches, {})) {
    const std::int64_t connection = std::get<room::Attach>(attach.input.what).connection;
    attach.input.what = room::Detach{connection, Cluster::grace_ms};
    take(attach);
  }
}

// From sessions to rooms

Session& Node::accept(Client& client) {
  return sessions_.emplace_back(cluster_, *this, client,
                                actors::AttachId{id, sessions_.size() << 24});
}

void Node::disconnect(ObjectId player, std::int64_t connection) {
  for (Session& session : sessions_) {
    const auto& travel = session.travel;
    if (travel && travel->identity().player == player &&
        travel->identity().connection <= connection)
      session.end();
  }
}

void Node::summon(ObjectId player) {
  for (Session& session : sessions_) {
    if (session.travel && session.travel->identity().player == player)
      session.receive(actors::SeatAssigned{});
  }
}

void Node::route(RouteToRoom route) {
  send(to_shard_, [this, route] { route.owner == id ? take(route) : forward(route); });
}

void Node::forward(const RouteToRoom& route) {
  const auto found = peers_.find(route.owner);
  if (found == peers_.end()) return reject(route);
  Peer& peer = found->second;
  const std::uint64_t serial = route.attach_id.serial;
  if (!peer.link) {
    peer.held.erase(serial);
    if (route.is_attach()) peer.held.emplace(serial, route);
    return;
  }
  if (route.is_attach() ? !peer.local_attaches.insert(serial).second
                        : peer.local_attaches.erase(serial) == 0)
    return;
  send(route.owner, [serial, route = route](Node& receiver, Peer& sender) {
    sender.remote_attaches.erase(serial);
    if (route.is_attach()) sender.remote_attaches.emplace(serial, route);
    receiver.take(route);
  });
}

// An attach that is on its way to a room when the room ends is lost.
void Node::take(const RouteToRoom& route) {
  if (Room* room = find_room(route.room))
    return send(to_rooms_, [room, route = route] { room->on(route); });
  if (route.is_attach()) {
    open(route.room);
    opening_[route.room].push_back(route);
  } else if (const auto opening = opening_.find(route.room); opening != opening_.end()) {
    std::erase_if(opening->second,
                  [&](const RouteToRoom& held) { return held.attach_id == route.attach_id; });
  }
}

void Node::reject(const RouteToRoom& route) {
  send_detached({route.attach_id, Detached::Cause::no_route});
}

void Node::submit(NodeId owner, RoomId room, room::Epoch epoch, actors::SubmitInput submit) {
  const int copies = cluster_.scheduler.has_faults && cluster_.scheduler.one_in(20) ? 2 : 1;
  auto deliver = [=](Node& node) {
    Room* target = node.find_room(room);
    if (target == nullptr || target->epoch != epoch) return;
    for (int i = 0; i < copies; ++i) node.send(node.to_rooms_, [=] { target->on(submit); });
  };
  if (owner == id) return deliver(*this);
  const std::uint64_t serial = submit.attach_id.serial;
  if (!peers_.contains(owner) || !peers_.at(owner).local_attaches.contains(serial)) return;
  send(owner, [=](Node& receiver, Peer& sender) {
    if (sender.remote_attaches.contains(serial)) deliver(receiver);
  });
}

// From rooms to sessions

void Node::to_session(actors::AttachId attach_id, const std::function<void(Session&)>& task) {
  if (attach_id.gateway == id)
    return send(to_sessions_, [=, this] { task(session_of(attach_id)); });
  const auto peer = peers_.find(attach_id.gateway);
  if (peer == peers_.end() || !peer->second.remote_attaches.contains(attach_id.serial)) return;
  send(attach_id.gateway, [=](Node& receiver, Peer& sender) {
    if (sender.local_attaches.contains(attach_id.serial)) receiver.to_session(attach_id, task);
  });
}

void Node::send_detached(const Detached& detached) {
  const actors::AttachId attach_id = detached.attach_id;
  if (attach_id.gateway == id) {
    return to_session(attach_id, [=](Session& session) { session.receive(detached); });
  }
  const auto peer = peers_.find(attach_id.gateway);
  if (peer == peers_.end() || peer->second.remote_attaches.erase(attach_id.serial) == 0) return;
  send(attach_id.gateway, [=](Node& receiver, Peer& sender) {
    if (sender.local_attaches.erase(attach_id.serial) > 0) receiver.send_detached(detached);
  });
}

// Rooms

void Node::open(RoomId room) {
  if (find_room(room) != nullptr || !opening_.try_emplace(room).second) return;
  later([=, this] {
    const store::Room* row = cluster_.database.rows.find_room(room);
    if (reaches_database() && row != nullptr && row->owner == id && !row->is_running) {
      rooms_.emplace_back(cluster_, *this, *row);
    }
    const std::vector<RouteToRoom> held = std::move(opening_.extract(room).mapped());
    for (const RouteToRoom& attach : held)
      find_room(room) != nullptr ? take(attach) : reject(attach);
    cluster_.after_step(*this);
  });
}

Room* Node::find_room(RoomId room) {
  const auto found = std::ranges::find_if(
      rooms_, [&](const Room& each) { return each.id == room && !each.has_ended; });
  return found == rooms_.end() ? nullptr : &*found;
}

Room* Node::any_room() {
  return rooms_.empty() ? nullptr : find_room(cluster_.scheduler.pick(rooms_).id);
}

void Node::move_a_room() {
  if (Room* room = any_room()) room->must_move = true;
}

void Node::close_a_room() {
  if (Room* room = any_room()) room->must_close = true;
}

// The database

bool Node::reaches_database() const {
  return !is_cut_off && !cluster_.database.is_away() && cluster_.database.is_alive(id);
}

void Node::persist(store::RoomRecord record) {
  if (record.is_only_progress()) return backlog_.advance(record.progress);
  backlog_.add(std::move(record));
  if (backlog_.has_due()) commit();
}

void Node::commit() {
  if (!is_running || std::exchange(is_committing_, true)) return;
  const auto records = backlog_.take();
  finish_commit(records, backlog_.progress());
}

// A commit that is on its way can still be stored after its node is killed.
void Node::finish_commit(const std::vector<store::RoomRecord>& records,
                         const std::vector<store::RoomProgress>& progress) {
  cluster_.scheduler.after(std::min(cluster_.scheduler.latency(), 400ms), [=, this] {
    if (!reaches_database()) {
      return cluster_.scheduler.after(100ms, [=, this] {
        if (is_running) finish_commit(records, progress);
      });
    }
    const auto receipts = cluster_.database.commit(id, records, progress);
    if (std::ranges::any_of(records, &store::RoomRecord::is_urgent)) cluster_.after_step(*this);
    for (const store::CommitReceipt& receipt : receipts) {
      if (Room* room = find_room(receipt.room)) send(to_rooms_, [=] { room->on(receipt); });
    }
    is_committing_ = false;
    if (backlog_.has_due()) commit();
  });
}

}  // namespace troupe::simulation
