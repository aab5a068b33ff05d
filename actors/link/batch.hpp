#pragma once

#include <functional>
#include <span>
#include <variant>

#include "actors/link/relay.hpp"

/// Actor messages as they cross between nodes.
namespace troupe::actors {

/// Submits that are plays arrive as Plays.
using PeerItem = std::variant<SubmitInput, InputBatch, RelayFrames, RouteToRoom, ResyncRequest,
                              Attached, PortalReached, Detached, InboxChanged>;

/// Each of these appends one peer::Batch, after its length.
void append_hello(Bytes& out, NodeId from, NodeId to);
void append_farewell(Bytes& out);
void append_items(Bytes& out, std::span<const PeerItem> items, NodeId to, SentScenes& scenes);

/// Handles are left empty, and items of a newer release are left out.
void read_items(capnp::List<peer::Item>::Reader items, NodeId from, NodeId to,
                ReceivedScenes& scenes, const std::function<void(PeerItem&)>& take);

}  // namespace troupe::actors
