#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "schema/protocol.capnp.h"

namespace troupe::room {

/// What the game's backend lets a player use. Where it says nothing, the content decides.
struct Loadout {
  using Ids = std::optional<std::vector<std::uint32_t>>;

  Ids skills;     ///< In place of those of the player's level.
  Ids operators;  ///< Of those that a battle offers, only these.

  friend bool operator==(const Loadout&, const Loadout&) = default;
};

void write_loadout(const Loadout& loadout, wire::Loadout::Builder out);
Loadout read_loadout(wire::Loadout::Reader in);

}  // namespace troupe::room
