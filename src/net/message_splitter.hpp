#pragma once

#include <boost/endian/conversion.hpp>
#include <cstddef>

#include "troupe/core.hpp"

namespace troupe::net {

/// Cuts a stream into the messages that follow each little-endian 32-bit length.
class MessageSplitter {
 public:
  static constexpr std::size_t header_bytes = 4;

  /// Calls `on_message` for each message that is now whole, for as long as it returns true.
  /// Returns false as soon as a length is over `max_bytes`.
  template <class OnMessage>
  bool feed(ByteSpan bytes, std::size_t max_bytes, OnMessage on_message) {
    if (!partial_.empty()) {
      append(partial_, bytes);
      bytes = partial_;
    }
    while (bytes.size() >= header_bytes) {
      const std::size_t size = boost::endian::load_little_u32(bytes.data());
      if (size > max_bytes) return false;
      if (bytes.size() < header_bytes + size) break;
      if (!on_message(bytes.subspan(header_bytes, size))) return true;
      bytes = bytes.subspan(header_bytes + size);
    }
    if (bytes.data() != partial_.data()) partial_ = copy_of(bytes);
    return true;
  }

 private:
  Bytes partial_;
};

}  // namespace troupe::net
