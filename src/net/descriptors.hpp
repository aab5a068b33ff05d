#pragma once

#include <cstddef>
#include <cstdint>

/// Shares out the process's file descriptors. As they run out, the node first refuses players, then
/// stops accepting clients, then other nodes, and then operators and probes. What is left after
/// that is for the connections and files that it opens itself, such as those to the database.
namespace troupe::net {

/// Who connects to a port.
enum class PeerKind : std::uint8_t { tcp_client, web_client, node, admin };

/// Whether one more connection from these callers leaves enough for those who matter more.
/// `any_open` is any open descriptor.
bool has_descriptor_for(PeerKind callers, int any_open);

std::size_t open_descriptors();

/// How many players fit beside `in_other_use` descriptors. This leaves some for the clients that
/// come after them, so that those can be told to go elsewhere.
std::size_t descriptors_for_players(std::size_t in_other_use);

}  // namespace troupe::net
