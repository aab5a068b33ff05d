#pragma once

#include <cstddef>
#include <cstdint>

/// Shares out the process's file descriptors. As they run out, the node first refuses players, then
/// stops accepting clients, then other nodes, and then operators and probes. What is left after
/// that is for the connections and files that it opens itself, such as those to the database.
namespace troupe::net {

/// Who connects to a port. `admin` covers operators, the game's backend and probes.
enum class PeerKind : std::uint8_t { tcp_client, web_client, node, admin };

/// Whether the process can accept a connection of this kind, and still has enough descriptors for
/// the more important kinds. `any_open` is any open descriptor.
bool has_descriptor_for(PeerKind peer_kind, int any_open);

std::size_t open_descriptors();

/// How many players fit within the limit when `in_other_use` descriptors serve other purposes. Some
/// descriptors are left over, so that further clients can connect and be told to try another node.
std::size_t descriptors_for_players(std::size_t in_other_use);

}  // namespace troupe::net
