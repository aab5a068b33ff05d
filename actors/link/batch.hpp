#pragma once

#include <functional>
#include <span>
#include <variant>

#include "actors/link/relay.hpp"

/// Encodes the actor messages that cross a link, as schema/peer.capnp defines.
namespace troupe::actors {

/// A message for or from the peer. SubmitInputs that carry game inputs arrive as an InputBatch.
using PeerItem = std::variant<SubmitInput, InputBatch, RelayFrames, RouteToRoom, ResyncRequest,
                              Attached, PortalReached, Detached, InboxChanged>;

// Each of these appends one peer::Batch to `out`, with its length before it. A hello opens a link,
// and a farewell tells the peer that it has been marked dead.
void append_hello(Bytes& out, NodeId from, NodeId to);
void append_farewell(Bytes& out);
void append_items(Bytes& out, std::span<const PeerItem> items, NodeId to, SentScenes& scenes);

/// Calls `take` for each item, with its actor handles left empty. It skips any kind of item that
/// only a newer release knows.
void read_items(capnp::List<peer::Item>::Reader items, NodeId from, NodeId to,
                ReceivedScenes& scenes, const std::function<void(PeerItem&)>& take);

}  // namespace troupe::actors
