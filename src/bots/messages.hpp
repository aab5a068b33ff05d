#pragma once

#include <boost/endian/conversion.hpp>
#include <functional>

#include "core/bytes.hpp"
#include "schema/protocol.capnp.h"

namespace troupe::bots {

inline constexpr std::size_t length_size = sizeof(std::uint32_t);

/// Fills in a message.
using Compose = std::function<void(wire::ClientMessage::Builder)>;

/// A message as a client sends it: its length, then itself, plain.
Bytes encode(const Compose& compose);

/// Calls `use` with each whole message at the start of `bytes`, without its length, for as long
/// as it returns true. Returns how many bytes those took.
std::size_t split_messages(ByteSpan bytes, auto use) {
  std::size_t used = 0;
  while (bytes.size() - used >= length_size) {
    const std::size_t size = boost::endian::load_little_u32(&bytes[used]);
    if (bytes.size() - used - length_size < size) break;
    used += length_size + size;
    if (!use(bytes.subspan(used - size, size))) break;
  }
  return used;
}

/// Cuts a stream into messages. Copies only those that arrive in pieces.
class MessageSplitter {
 public:
  void feed(ByteSpan bytes, auto use) {
    if (partial_.empty()) return append(partial_, bytes.subspan(split_messages(bytes, use)));
    append(partial_, bytes);
    partial_.erase(partial_.begin(), partial_.begin() + split_messages(partial_, use));
  }

  /// The bytes of a message that is not yet whole.
  std::size_t held() const { return partial_.size(); }

 private:
  Bytes partial_;
};

/// Calls `use` with a plain message, which need not be aligned. Throws if it is malformed.
void read_plain(ByteSpan message, const std::function<void(capnp::AnyPointer::Reader)>& use);

}  // namespace troupe::bots
