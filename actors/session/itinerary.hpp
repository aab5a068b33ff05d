#pragma once

#include <memory>
#include <optional>

#include "actors/session/attachment.hpp"
#include "actors/session/outlet.hpp"

namespace troupe::actors {

/// Takes a logged-in player into rooms, through portals and out again, and finds its room anew
/// after any failure. The store decides where the player belongs; this follows it.
class Itinerary {
 public:
  Itinerary(const Context& node, SessionActor session, Outlet& outlet, store::Identity identity,
            NodeId gateway);

  /// After a login. The client is told if its stay in `room` is over.
  void resume(RoomId room);

  void join(std::uint32_t request, store::Destination destination,
            std::optional<room::Way> portal = {});
  void leave(std::uint32_t request);

  void on(Reserved& reserved);
  void on(Seated& seated);
  void on(const AtPortal& portal);
  void on(const Unseated& unseated);

  /// Returns why the connection must end, if it must.
  std::optional<Dismiss> on(Located& located);

  /// Gets a new scene and snapshot, for a client that has missed frames.
  void start_afresh();

  /// The session calls wake() at this time.
  std::optional<Clock::time_point> deadline() const { return deadline_; }
  void wake();

  const store::Identity& identity() const { return identity_; }
  Attachment& attachment() { return attachment_; }

  /// The room that the client knows itself to be in, or 0.
  RoomId room() const { return shown_room_; }

 private:
  /// A join, a leave or a passage through a portal that is under way.
  struct Errand {
    std::uint32_t request = 0;
    std::optional<store::Destination> destination;  ///< None for a leave.
    room::Remove exit;
    RoomId reserved = 0;
    bool must_exit = false;
    bool is_asking = false;
    int waits = 0;       ///< For the store to hear of the last entry.
    int seats_lost = 0;  ///< As when the room that it was to leave ended first.
  };

  void reserve();
  void locate();
  void follow(store::Whereabouts& whereabouts, const content::Bundle& content);
  bool was_sent_back(const store::Whereabouts& whereabouts) const;
  void end_stay(const store::Whereabouts& whereabouts, const content::Bundle& content);
  void refuse_errand(const std::string& reason);
  void begin_search();
  void wake_in(std::chrono::milliseconds time) { deadline_ = Clock::now() + time; }

  const Context& node_;
  SessionActor session_;
  Outlet& outlet_;
  store::Identity identity_;
  Attachment attachment_;

  RoomId shown_room_ = 0;
  store::Room room_;  ///< The one that it is attached or attaching to.
  std::unique_ptr<Errand> errand_;
  bool is_locating_ = false;
  std::optional<Clock::time_point> searching_since_;
  std::optional<Clock::time_point> deadline_;
};

}  // namespace troupe::actors
