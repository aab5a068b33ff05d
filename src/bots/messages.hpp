#pragma once

#include <functional>

#include "net/message_splitter.hpp"
#include "schema/protocol.capnp.h"
#include "troupe/core.hpp"

namespace troupe::bots {

inline constexpr std::size_t length_prefix_size = net::MessageSplitter::header_bytes;
inline constexpr std::size_t max_message_size = 64 << 20;

/// Fills in a message.
using MessageWriter = std::function<void(wire::ClientMessage::Builder)>;

/// Encodes a message as a client sends it: its length, and then the message, not packed.
Bytes encode(const MessageWriter& write);

}  // namespace troupe::bots
