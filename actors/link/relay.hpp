#pragma once

#include "actors/protocol.hpp"
#include "room/kept_scenes.hpp"
#include "schema/peer.capnp.h"

/// A room's tick as it crosses a link.
namespace troupe::actors {

/// The large scenes that have crossed a link, each way. They cross it once.
using SentScenes = room::KeptScenes<>;
using ReceivedScenes = room::KeptScenes<room::SharedScene>;

/// Writes only what the sessions on `gateway` need, and each view once.
void write_relay(const RelayFrames& relay, NodeId gateway, SentScenes& scenes,
                 peer::Frames::Builder out);

/// Throws if the frames name what they do not hold.
RelayFrames read_relay(peer::Frames::Reader in, NodeId gateway, ReceivedScenes& scenes);

}  // namespace troupe::actors
