#pragma once

#include <string>
#include <utility>

#include "actors/session/travel.hpp"

namespace troupe::actors {

/// One call of Travel::step(). It has a handler for each event, and collects the actions.
class Travel::Step {
 public:
  Step(Travel& travel, Clock::time_point now) : self_(travel), now_(now) {}

  Actions run(Event& event) && {
    std::visit([this](auto& what) { on(what); }, event);
    return std::move(actions_);
  }

 private:
  // Finding the player's room and attaching to it. These are in travel_search.cpp.

  void on(Resume resume);
  void on(FramesMissed);
  void on(Timeout);
  void on(ConnectionClosed);
  void on(SeatAssigned);
  void on(Attached& attached);
  void on(const Detached& detached);
  void on(const FindRoomReply& reply);
  void on(LocateReply& reply);

  /// Also detaches from the room, if the session leaves a state in which it is attached.
  void set_state(State state);

  // Each of these six starts the next part of a search, and sets the state for it.
  void locate();
  void find_room();
  void attach(State state);
  void retry();
  void back_off();
  /// Goes where the database has the account, and tells the client what has changed.
  void follow(store::AccountLocation& location, const SharedClusterView& view);

  void set_visit(store::Room room, room::Attach attach);
  /// Tells the client that it has left its room, unless that room is `new_room`.
  void report_leaving(store::AccountLocation& location, RoomId new_room,
                      const SharedClusterView& view);
  void disconnect(Disconnect message);
  void route(room::Input input);
  void begin_search();

  /// Whether the search has lasted longer than a takeover does. The client is then better off on
  /// another gateway.
  bool is_search_overdue() const;
  bool must_locate() const { return self_.must_locate_ || is_search_overdue(); }

  // The player's join, portal or leave. These are in travel_request.cpp.

  void on(JoinRequest& join);
  void on(LeaveRequest leave);
  void on(PortalReached& portal);
  void on(ReserveReply& reply);

  void begin_request(Request request);
  /// Takes the request's next step, unless a search must end first.
  void continue_request();
  /// Works out what has become of the request, now that the database has the account in `room`.
  void update_request(const store::AccountLocation& location, RoomId room, bool is_new_visit);

  /// Whether the reserved room has turned the player away, and another of its name may take it.
  bool should_try_another_room(const store::AccountLocation& location) const;
  void try_another_room();

  /// Ends the request, and returns the number that the answer to the client must carry.
  std::uint32_t finish_request();
  void refuse_request(std::string reason);

  void emit(Action action) { actions_.push_back(std::move(action)); }

  Travel& self_;
  Clock::time_point now_;
  Actions actions_;
  bool has_room_detached_ = false;  ///< If so, the session need not send a detach of its own.
};

}  // namespace troupe::actors
