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
  std::string ticket_hash;  ///< Of the ticket that the player shows.

  room::EntryContext entry;  ///< `by_portal` is set if the game's rules ask, and not the client.
  RoomId party = 0;          ///< Of the room whose portal it is. See Room::party_id().

  /// A room of this name has just turned the player away. If that has sent it back toward the room
  /// that it came from, it goes on from there without entering.
  bool is_retry = false;
};

/// What a node knows about opening and joining rooms that the database does not.
struct RoomPolicy {
  const content::Bundle& content;
  const room::Registry& kinds;
  int rooms_per_account = 0;
  Placement& placement;
};

/// The row for a new room. None if the content has no such blueprint.
std::optional<Room> plan_room(const std::string& name, const std::string& blueprint,
                              const content::Bundle& content);

/// Adds what choose_room() needs, apart from the account.
void need_destination(NeededRows& needs, const Destination& destination,
                      const content::Bundle& content);

/// Finds or creates a room with a free seat that the account may take, or gives the reason why not.
std::variant<RoomId, const char*> choose_room(Rows& rows, const Account& account,
                                              const Destination& destination,
                                              const RoomPolicy& policy);

}  // namespace troupe::store
