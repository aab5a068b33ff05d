#pragma once

#include <map>
#include <vector>

#include "actors/protocol.hpp"

namespace troupe::actors {

/// Holds back the inputs that a player sends again, until the database has confirmed that the
/// player's arrival in the room is valid.
///
/// An attach can be so late that the visit it names has already ended. The room cannot know that,
/// so it lets the avatar in, and removes it when the database refuses the arrival. Meanwhile the
/// session and the client see a seat without inputs, as after a crash, and send theirs again. Those
/// have run before, and would send their mail and make their transfers a second time.
///
/// A player who enters in the ordinary way sends nothing again, so it never waits for the database.
class ArrivalGate {
 public:
  /// Call it for each attach that the room passes to its machine.
  void note_attach(const RouteToRoom& route);

  /// Returns false if the input may go to the machine now. Otherwise the gate has taken it.
  bool holds_back(std::uint64_t attach_serial, room::Input& input) {
    return !unconfirmed_.empty() && try_to_hold(attach_serial, input);
  }

  /// Call it after each tick, with that tick's consequences.
  void note_tick(const std::vector<room::Consequence>& consequences);

  /// Returns the inputs that no longer wait. Queue the removal of each player whose arrival was
  /// refused before these, so that the machine ignores that player's inputs.
  std::vector<room::Input> release(const store::CommitReceipt& receipt);

 private:
  struct Unconfirmed {
    bool enters_next_tick = false;
    int unstored_arrivals = 0;
    std::uint64_t attach_serial = 0;  ///< Of the player's latest attach.
    std::vector<room::Input> held;    ///< The session bounds its unacknowledged inputs.

    bool is_settled() const { return !enters_next_tick && unstored_arrivals == 0; }
  };

  bool try_to_hold(std::uint64_t attach_serial, room::Input& input);

  std::map<ObjectId, Unconfirmed> unconfirmed_;
};

}  // namespace troupe::actors
