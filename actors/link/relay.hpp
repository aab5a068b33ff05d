#pragma once

#include "actors/protocol.hpp"
#include "room/kept_scenes.hpp"
#include "schema/peer.capnp.h"

/// Encodes the frames of one room's tick for a link.
namespace troupe::actors {

/// The large scenes that have crossed a link in each direction. After the first time, only the id
/// of such a scene is sent.
using SentScenes = room::KeptScenes<>;
using ReceivedScenes = room::KeptScenes<room::SharedScene>;

/// Writes only what the sessions on `gateway` need, and each view once.
void write_relay(const RelayFrames& relay, NodeId gateway, SentScenes& scenes,
                 peer::Frames::Builder out);

/// Throws if a delivery refers to bytes, a view or a scene that is not there.
RelayFrames read_relay(peer::Frames::Reader in, NodeId gateway, ReceivedScenes& scenes);

}  // namespace troupe::actors
