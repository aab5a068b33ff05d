#pragma once

#include "actors/session/travel.hpp"
#include "travel/database.hpp"

namespace troupe::simulation {

class Client;
class Node;

/// One connection: what the session actor and the database actors do for a real Travel.
class Session {
 public:
  using Travel = actors::Travel;

  Session(Cluster& cluster, Node& node, Client& client, actors::AttachId first)
      : cluster_(cluster), node_(node), client_(client), first_(first) {}

  /// Runs `task` when the client's message has arrived, if the connection lasts until then.
  void from_client(Scheduler::Task task);

  void log_in(const store::Credentials& credentials, RoomId client_room);
  void take_input(RoomId room, room::GameInput input);
  void step(Travel::Event event);

  /// For a room's message, which may come a second time.
  void receive(const Travel::Event& event);
  void deliver(const room::Frames& frames, const room::Delivery& delivery);

  void end();

  std::optional<Travel> travel;

 private:
  void to_client(Scheduler::Task task);
  void perform(Travel::Action& action);
  void reserve(const actors::ReserveRequest& request);
  void locate(const actors::LocateRequest& request);
  void find_room(RoomId room, Time asked_at);
  void reply(Travel::Event event);

  Cluster& cluster_;
  Node& node_;
  Client& client_;
  actors::AttachId first_;
  Scheduler::Channel from_client_;
  Scheduler::Channel to_client_;
  bool has_ended_ = false;
  std::optional<Time> alarm_;
  std::set<room::InputNumber> refused_;

  // Where it was last seated.
  NodeId owner_ = 0;
  RoomId room_ = 0;
  room::Epoch epoch_ = 0;
};

}  // namespace troupe::simulation
