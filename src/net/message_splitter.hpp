#pragma once

#include <boost/endian/conversion.hpp>
#include <cstddef>

#include "troupe/core.hpp"

namespace troupe::net {

/// Splits a stream of bytes into messages. Each message follows its length, which is a
/// little-endian 32-bit number.
class MessageSplitter {
 public:
  static constexpr std::size_t header_bytes = 4;

  /// Calls `on_message` for each message that is now complete, and stops if that returns false. An
  /// incomplete message is kept for the next call. Returns false if a length is over `max_bytes`.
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
