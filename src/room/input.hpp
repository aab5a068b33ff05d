#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "troupe/core.hpp"
#include "troupe/effects.hpp"
#include "troupe/grid.hpp"
#include "troupe/simulation.hpp"

namespace troupe::room {

/// Counts a room's owners. It rises each time the room changes its node.
using Epoch = std::uint32_t;

/// The longest that Simulation::may_leave() can hold a player back.
inline constexpr std::uint32_t max_leave_delay_ms = 10'000;

/// A kind's own input, as one Cap'n Proto segment.
using Payload = boost::container::small_vector<std::uint64_t, 4>;

/// How a player comes to the room that it enters. Entrant explains the fields.
struct EntryContext {
  bool by_portal = false;
  std::optional<grid::Cell> arrival;

  bool is_return = false;
  bool is_new_instance = false;
};

/// The part of a player's account that the rules are told. As an input, it says that this has
/// changed in the database.
struct AccountState {
  Bytes loadout;  ///< A packed wire::Loadout, or empty.
  Amounts balances;
};

/// A session attaches to the room. Its player enters, unless it is in the room already.
///
/// Three counters of an account only ever rise: `connection` with each login or resume, `login`
/// with each login, and `visit` with each seat that it is given. An attach with older counters than
/// the seat's is ignored.
struct Attach {
  std::string account;
  std::int64_t visit = 0;
  std::int64_t login = 0;
  std::int64_t connection = 0;
  bool entered = false;  ///< The player is in the room, so the fields below are unused.
  AccountState account_state;
  Bytes avatar;  ///< A packed wire::Avatar, or empty.
  std::int64_t away_ms = 0;
  EntryContext entry;
  Value data;
  std::string display_name;
};

/// The player's connection is lost. Its seat is kept for the grace period.
struct Detach {
  std::int64_t connection = 0;
  std::uint32_t grace_ms = 0;
};

/// An input or a named message from a player's client, for the rules.
struct GameInput {
  std::int64_t login = 0;
  std::uint32_t number = 0;
  Payload body;
  bool is_late = false;     ///< A failure delayed it, so many others may come with it.
  bool is_message = false;  ///< The body is a wire::Message, and not the kind's own input.
};

/// A chat line. If `text` is empty, it only uses up its sequence number.
struct ChatInput {
  std::int64_t login = 0;
  std::uint32_t number = 0;
  std::string text;
};

/// Takes the player out of the room. If `destination` is not 0, a seat is reserved for it there.
/// With reason::asked or reason::summoned, the rules can delay this with Simulation::may_leave().
struct Remove {
  std::string reason;
  RoomId destination = 0;
  EntryContext entry;
};

/// The room now runs on another node, so no session is attached any more.
struct Restart {
  std::uint32_t grace_ms = 0;
};

/// Offers the room the content with this hash.
struct SwitchContent {
  std::string hash;
};

/// Anything that can change a room, apart from time. The journal records each tick's inputs.
struct Input {
  ObjectId player{};  ///< ObjectId::none if the input is not about one player.
  std::variant<GameInput, ChatInput, Attach, Detach, Remove, AccountState, Restart, SwitchContent,
               InboxItem>
      what;
};

}  // namespace troupe::room
