#pragma once

#include <capnp/serialize.h>

#include <variant>
#include <vector>

#include "actors/protocol.hpp"
#include "schema/peer.capnp.h"

/// Actor messages as they cross between nodes.
namespace troupe::actors {

using PeerItem = std::variant<Submit, Relay, Route, Resync, Seated, AtPortal, Unseated>;

struct BatchHeader {
  NodeId from = 0;
  NodeId to = 0;
  std::uint64_t conversation = 0;
  std::uint64_t received = 0;
  peer::Batch::Which kind = peer::Batch::ITEMS;
};

/// Of each Relay, only what the sessions on `header.to` need is sent, and each view once.
PeerBatch encode_batch(const BatchHeader& header, std::span<const PeerItem> items = {});

/// Handles are left empty, and items of a newer release are left out.
std::pair<BatchHeader, std::vector<PeerItem>> decode_batch(const PeerBatch& batch);

NodeId sender_of(const PeerBatch& batch);

}  // namespace troupe::actors
