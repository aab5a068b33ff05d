#pragma once

#include <set>

#include "room/machine.hpp"

/// A room kind whose avatar is the set of the inputs that have counted for it. So an input that is
/// lost or counts twice shows, in whatever room. Counting one twice throws.
namespace troupe::simulation {

/// Unique in a run.
using InputId = std::uint32_t;
using Tally = std::set<InputId>;

/// What an input does besides being counted.
enum class Action : std::uint8_t {
  none,
  earn,     ///< Pays 1 of the item named item_of() the input.
  misstep,  ///< Is refused.
  portal,   ///< Leads to one of the public rooms.
  win,      ///< Settles a battle, which pays 1 of an item named after the room's seed.
  summon,   ///< Opens an arena for some of the players.
  kick,     ///< Kicks the player, with one of the server's own reasons.
};

/// The club refuses some players, with the server's own reasons. The last has seats for three but a
/// place for one, so it turns players back.
inline const std::vector<std::string> public_rooms{"town", "cave", "club", "closet"};
inline const std::string private_room = "battle";
inline const std::string opened_room = "arena";

room::Kind tally_kind();
content::SharedBundle tally_content();

room::Payload encode_input(InputId id, Action action);
std::string item_of(InputId id);

const Tally& tally_of(room::Machine& machine, ObjectId player);
Tally tally_of(const Bytes& avatar);

}  // namespace troupe::simulation
