#pragma once

#include "actors/room/arrival_gate.hpp"
#include "actors/room/attached_sessions.hpp"
#include "travel/database.hpp"

namespace troupe::simulation {

class Node;

/// One epoch of a room: what the loader and the room actor do with a real machine and audience.
class Room final : private actors::AttachedSessions::Output {
 public:
  /// Opens it from what the database has.
  Room(Cluster& cluster, Node& node, const store::Room& row);

  void on(const actors::RouteToRoom& route);
  void on(const actors::SubmitInput& submit);
  void on(const store::CommitReceipt& receipt);

  /// A command comes again and again until it is stored as done.
  void on(const store::Command& command);

  room::Machine& machine() { return machine_; }

  const RoomId id;
  const room::Epoch epoch;
  bool must_move = false;
  bool must_close = false;
  bool has_ended = false;

 private:
  void reconcile(store::RoomRecord& first_record);
  void tick();
  void step(store::RoomRecord& record);
  void conclude(store::RoomRecord& record);
  void check_seats();

  void send(const actors::AttachedSessions::Sender& to,
            actors::AttachedSessions::Notice notice) override;
  void send(room::Frames frames,
            std::span<const actors::AttachedSessions::Sender* const> to) override;

  Cluster& cluster_;
  Node& node_;
  room::Machine machine_;
  room::Epoch rewound_epoch_;
  actors::AttachedSessions sessions_;
  actors::ArrivalGate arrival_gate_;
  std::vector<room::Input> inputs_;
  std::set<store::CommandId> seen_commands_;
  std::vector<store::CommandId> commands_;  ///< Those that the next tick applies.
  bool is_frozen_ = false;
  bool has_crashes_;

  /// Accounts with their visits, from their arrival here until the room acts on its receipt.
  std::multiset<std::pair<std::string, std::int64_t>> unconfirmed_;
  std::deque<room::Consequence> unstored_;
};

}  // namespace troupe::simulation
