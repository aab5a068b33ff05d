#pragma once

#include <functional>
#include <string>

#include "core/random.hpp"
#include "room/kind.hpp"

/// A test for any kind of room. It needs no test framework, network or store.
namespace troupe::rehearsal {

/// One player's chance to play in one tick.
struct Turn {
  ObjectId player{};
  capnp::AnyPointer::Reader snapshot;  ///< What it saw after the last tick.
  Random& random;
  capnp::AnyPointer::Builder input;  ///< Leave it null to pass.
};

struct Script {
  room::Kind kind;
  content::SharedBundle content;
  std::string blueprint;
  std::function<void(Turn)> play;
  int players = 4;  ///< They come and go at random.
  Tick ticks = 500;
  std::uint64_t seed = 1;
};

/// What happened, so that a test can tell that its script reached the rules that matter.
struct Review {
  Tick ticks = 0;  ///< Fewer than asked for if the room settled.
  int inputs = 0;
  room::Effects effects;  ///< Of all ticks.
};

/// Plays the script in three rooms: one as a node runs it, one as a replay does, and one that is
/// saved and restored before every tick. Throws std::runtime_error, which names the tick and the
/// fault, as soon as their states, effects or events differ.
Review rehearse(const Script& script);

}  // namespace troupe::rehearsal
