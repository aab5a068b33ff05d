#pragma once

#include <optional>
#include <variant>

#include "store/placement.hpp"
#include "store/rows.hpp"
#include "troupe/content.hpp"
#include "troupe/kind.hpp"

namespace troupe::store {

/// The room that a player asks for.
struct Destination {
  enum class Kind : std::uint8_t { by_id, by_name, create };

  Kind kind{};
  RoomId id = 0;
  std::string name;
  std::string blueprint;    ///< If set, a room found by name must have it.
  std::string ticket_hash;  ///< The hash of the ticket that the player shows.

  /// Its `by_portal` is set if the game's rules ask for the room, and not the client.
  room::EntryContext entry;

  RoomId party = 0;  ///< Room::party_id() of the room that the portal is in.

  /// A room of this name has just turned the player away, so another is tried. The player may
  /// already be on its way back to the room that it came from. It then goes on without entering
  /// there.
  bool is_retry = false;
};

/// What a node knows about opening and joining rooms that the database does not.
struct RoomPolicy {
  const content::Bundle& content;
  const room::Registry& kinds;
  int rooms_per_account = 0;
  Placement& placement;
};

/// Returns the row that a new room would have, or none if the content has no such blueprint.
std::optional<Room> plan_room(const std::string& name, const std::string& blueprint,
                              const content::Bundle& content);

/// Adds what choose_room() needs, apart from the account.
void need_destination(NeededRows& needs, const Destination& destination,
                      const content::Bundle& content);

/// Finds or creates a room with a free seat that the account may take. If there is none, it returns
/// the reason, from troupe/reason.hpp.
std::variant<RoomId, const char*> choose_room(Rows& rows, const Account& account,
                                              const Destination& destination,
                                              const RoomPolicy& policy);

}  // namespace troupe::store
