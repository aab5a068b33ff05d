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

/// A message as a client sends it: its length, then itself, plain.
Bytes encode(const MessageWriter& compose);

}  // namespace troupe::bots
