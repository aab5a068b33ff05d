#pragma once

#include <boost/container/small_vector.hpp>

#include "actors/runtime/context.hpp"
#include "actors/session/requests.hpp"

namespace troupe::actors {

/// A session's line to its room. It keeps each input until the room has taken it, and sends it
/// again after each new attach, so a room's move or a broken link loses none.
class Attachment {
 public:
  /// `identity` must outlive it.
  Attachment(const Context& node, SessionActor session, NodeId gateway,
             const store::Identity& identity);

  /// Each starts a new attempt, and gives up the one before.
  void attach(NodeId owner, RoomId room, room::Attach attach);
  void attach_again(NodeId owner = 0);

  void detach();
  void on_seated(RoomPort room);

  /// The stay is over, and its inputs are void.
  void forget();

  void submit(request::Deed deed);
  void acknowledge(room::InputNumber number);
  void remove(const room::Remove& remove) const;
  void resync() const;

  bool is_current(Ticket ticket) const { return is_open_ && ticket == ticket_; }
  bool is_seated() const { return static_cast<bool>(port_); }
  bool can_attach_again() const { return stay_ != 0 && !entry_; }
  std::size_t unacknowledged() const { return kept_.size(); }
  std::int64_t stay() const { return stay_; }

 private:
  void send(const request::Deed& deed) const;
  void route(room::Input input) const;

  const Context& node_;
  SessionActor session_;
  const store::Identity& identity_;
  Ticket ticket_;
  bool is_open_ = false;
  NodeId owner_ = 0;
  RoomId room_ = 0;
  std::int64_t stay_ = 0;
  std::unique_ptr<room::Attach> entry_;  ///< Until the avatar is in the room.
  RoomPort port_;
  room::InputNumber last_number_ = 0;
  boost::container::small_vector<request::Deed, 1> kept_;
};

}  // namespace troupe::actors
