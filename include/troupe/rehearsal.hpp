#pragma once

// A test of determinism for any kind of room. It needs no test framework, network or database.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "troupe/core.hpp"
#include "troupe/kind.hpp"

namespace troupe::rehearsal {

/// One player's chance to send an input or a message in one tick.
struct Turn {
  ObjectId player{};
  capnp::AnyPointer::Reader snapshot;  ///< What the player sees after the last tick.
  Random& random;
  capnp::AnyPointer::Builder input;  ///< Write the kind's input here, or leave it null to pass.
  room::Message& message;            ///< If you give it a name, it is sent in place of `input`.
};

/// Says which room to rehearse, and what its players do.
struct Options {
  room::Kind kind;
  content::SharedBundle content;
  std::string blueprint;           ///< The name of a row of `rooms.csv`.
  std::function<void(Turn)> play;  ///< Called in each tick, for each connected player in the room.
  int players = 4;                 ///< They enter and leave at random.
  Tick ticks = 500;                ///< How many ticks to run.
  std::uint64_t seed = 1;

  /// Called in each tick, and may return an item for the room's inbox. The results of the room's
  /// own requests come without it.
  std::function<std::optional<room::InboxItem>(Random&)> receive;

  /// Called with each tick's effects. It may throw std::runtime_error if they are wrong.
  std::function<void(const room::Effects&)> watch;

  bool drops_connections = false;      ///< Players also disconnect and resume at random.
  std::optional<std::string> address;  ///< A service's `name/key`, if it is to have a key.
};

/// What happened in a rehearsal. A test can check it, to know that its inputs reached the rules
/// that matter.
struct Review {
  Tick ticks = 0;         ///< The last tick. It is more than `played` if idle ticks were skipped.
  Tick played = 0;        ///< How many ticks ran. It is less than Options::ticks if the room ended.
  int inputs = 0;         ///< How many inputs and messages the players sent.
  room::Effects effects;  ///< The effects of all ticks.
};

/// The account name of a rehearsal's player, such as "player1".
std::string name_of(ObjectId player);

/// Gives the same inputs to four copies of the room:
///
/// - one that is asked for frames, as on a node;
/// - one that is not, as in a replay;
/// - one that is saved and restored before every tick, as in a move;
/// - one that skips idle ticks and releases its memory.
///
/// As soon as their states, effects or events differ, it throws a std::runtime_error that names the
/// tick and the difference.
Review rehearse(const Options& options);

}  // namespace troupe::rehearsal
