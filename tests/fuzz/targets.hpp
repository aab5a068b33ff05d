#pragma once

#include <string>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::fuzz {

/// Code that must survive any bytes. `run` lets no exception out unless it has found a fault.
struct Target {
  std::string name;
  std::vector<Bytes> (*seeds)();
  void (*run)(ByteSpan input);
};

/// A connection's bytes: PROXY header, framing, requests, and the inputs of each kind of room.
Target client_target();
/// The bodies of a client's datagrams, which a cheat can seal with its own key.
Target udp_target();
/// Login tokens that no key of the server has signed, their claims as if one had, and key sets.
Target token_target();
/// Checkpoints, journals and histories, and the ticks that follow them.
Target stored_target();
/// A content folder's tables, and the rooms that they open.
Target tables_target();
/// Maps in each format, with their tilesets and templates.
Target maps_target();
/// A client's message, on its way into a script, and back out as a message and as state.
Target value_target();
/// A script's saved tables.
Target image_target();
/// The snapshots and patches that the C++ client reads.
Target mirror_target();

inline std::vector<Target> all_targets() {
  return {client_target(), udp_target(),   token_target(), stored_target(), tables_target(),
          maps_target(),   value_target(), image_target(), mirror_target()};
}

/// An input's first byte tells its target how to use the rest.
inline Bytes seed_of(std::size_t choice, ByteSpan rest) {
  Bytes seed = copy_of(rest);
  seed.insert(seed.begin(), static_cast<std::uint8_t>(choice));
  return seed;
}

}  // namespace troupe::fuzz
