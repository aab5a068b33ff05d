#pragma once

#include <capnp/any.h>

#include "room/frames.hpp"

namespace troupe::room {

/// A hash of a scene's body. It is 0 for a scene that is too small to be worth keeping.
using SceneId = std::uint64_t;

/// The body of a scene, encoded once for all the messages that carry it.
struct EncodedScene {
  SceneId id = 0;
  std::uint32_t words = 0;  ///< The length of `packed` before it was packed.
  Bytes packed;             ///< The pointer to the body, and then the body, as one segment.
};

/// If one thread encodes equal scenes that have an id, they share one EncodedScene.
SharedScene encode_scene(capnp::AnyPointer::Reader body);

/// Appends a framed `scene` message. The body is only copied, and not encoded again.
void append_scene(Bytes& out, const RoomTick& when, const EncodedScene& scene);

}  // namespace troupe::room
