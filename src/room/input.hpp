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

/// Rises each time a room changes owner.
using Epoch = std::uint32_t;

/// The longest that combat keeps a player in a room after a leave or a lost connection.
inline constexpr std::uint32_t max_leave_delay_ms = 10'000;

/// A kind's own input, as one Cap'n Proto segment.
using Payload = boost::container::small_vector<std::uint64_t, 4>;

/// How a player gets from one room into the next.
struct EntryContext {
  bool by_portal = false;
  std::optional<grid::Cell> arrival;

  // Entrant explains these.
  bool is_return = false;
  bool is_new_instance = false;
};

/// What of a player's stored profile the rules go by. As an input, it says that this has changed.
struct AccountState {
  std::int64_t exp = 0;
  Loadout loadout;
  Amounts balances;
};

/// Three numbers of an account only ever rise: `connection` with each login or resume, `login`
/// with each login, and `stay` with each seat that it is given. The newest always wins.
struct Attach {
  std::string account;
  std::int64_t visit = 0;
  std::int64_t login = 0;
  std::int64_t connection = 0;
  bool entered = false;  ///< The avatar is in the room already, so the fields below are unused.
  AccountState account_state;
  Bytes avatar;
  std::int64_t away_ms = 0;
  EntryContext entry;
  Value data;
  std::string display_name;
};

/// The connection is gone. The avatar stays for the grace time.
struct Detach {
  std::int64_t connection = 0;
  std::uint32_t grace_ms = 0;
};

struct GameInput {
  std::int64_t login = 0;
  std::uint32_t number = 0;
  Payload body;
  bool is_late = false;     ///< A failure held it up, so it may come together with many others.
  bool is_message = false;  ///< The body is a wire::Message, and not the kind's own input.
};

struct ChatInput {
  std::int64_t login = 0;
  std::uint32_t number = 0;
  std::string text;
};

/// Takes the avatar out, toward a seat that is reserved for it in `destination`, if any. With
/// reason::asked or reason::summoned, it waits while the player is in combat.
struct Remove {
  std::string reason;
  RoomId destination = 0;
  EntryContext entry;
};

/// The room runs on a new node, so every connection is gone.
struct Restart {
  std::uint32_t grace_ms = 0;
};

struct SwitchContent {
  std::string hash;
};

/// Everything that can change a room, other than time.
struct Input {
  ObjectId player{};
  std::variant<GameInput, ChatInput, Attach, Detach, Remove, AccountState, Restart, SwitchContent,
               InboxItem>
      what;
};

}  // namespace troupe::room
