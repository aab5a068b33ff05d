#pragma once

#include <optional>
#include <variant>

#include "content/bundle.hpp"
#include "store/account.hpp"

namespace troupe::store {

/// The room that a player asks for.
struct Destination {
  enum class Kind : std::uint8_t { by_id, by_name, create };

  Kind kind{};
  RoomId id = 0;
  std::string name;
  std::string blueprint;    ///< If set, a room found by name must have it.
  std::string ticket_hash;  ///< Of the ticket that the player shows.
};

/// What a node knows that the store does not.
struct Policy {
  content::SharedBundle content;
  int rooms_per_account = 0;
};

/// The row for a new room. None if the content has no such blueprint.
std::optional<Room> plan_room(const std::string& name, const std::string& blueprint,
                              const content::Bundle& content);

/// Finds or creates a room with a free seat that the account may take, or gives the reason why not.
std::variant<Room, const char*> choose_room(Transaction& tx, const Account& account,
                                            const Destination& destination, const Policy& policy);

}  // namespace troupe::store
