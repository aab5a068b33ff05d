#pragma once

#include <functional>
#include <optional>
#include <string>

#include "troupe/core.hpp"
#include "troupe/kind.hpp"

/// A test for any kind of room. It needs no test framework, network or store.
namespace troupe::rehearsal {

/// One player's chance to play in one tick.
struct Turn {
  ObjectId player{};
  capnp::AnyPointer::Reader snapshot;  ///< What it saw after the last tick.
  Random& random;
  capnp::AnyPointer::Builder input;  ///< Leave it null to pass.
  room::Message& message;            ///< Give it a name to send it in place of an input.
};

struct Script {
  room::Kind kind;
  content::SharedBundle content;
  std::string blueprint;
  std::function<void(Turn)> play;
  int players = 4;  ///< They come and go at random.
  Tick ticks = 500;
  std::uint64_t seed = 1;

  /// May give each tick an item for its inbox. Transfers and opened rooms are answered without it.
  std::function<std::optional<room::InboxItem>(Random&)> receive;

  /// Gets each tick's effects, and may throw std::runtime_error at wrong ones.
  std::function<void(const room::Effects&)> watch;

  bool drops_connections = false;      ///< Players also disconnect and resume at random.
  std::optional<std::string> address;  ///< A service's, if it is to have a key.
};

/// What happened, so that a test can tell that its script reached the rules that matter.
struct Review {
  Tick ticks = 0;   ///< The last one. It is past `played` if the room was idle for a time.
  Tick played = 0;  ///< Fewer ticks than asked for if the room settled.
  int inputs = 0;
  room::Effects effects;  ///< Of all ticks.
};

/// The account of a rehearsal's player, such as "player1".
std::string name_of(ObjectId player);

/// Plays the script in four rooms: one as a node runs it, one as a replay does, one that is saved
/// and restored before every tick, and one that leaves out idle ticks and releases its memory.
/// Throws std::runtime_error, which names the tick and the fault, as soon as their states, effects
/// or events differ.
Review rehearse(const Script& script);

}  // namespace troupe::rehearsal
