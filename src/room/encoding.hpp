#pragma once

#include <capnp/message.h>
#include <capnp/serialize-packed.h>
#include <capnp/serialize.h>

#include <functional>
#include <string>
#include <string_view>

#include "schema/protocol.capnp.h"
#include "troupe/core.hpp"
#include "troupe/value.hpp"

/// Conversions between Cap'n Proto's types and the standard library's.
namespace troupe::room {

inline capnp::Data::Reader as_data(ByteSpan bytes) {
  return {bytes.data(), bytes.size()};
}

inline ByteSpan as_bytes(capnp::Data::Reader data) {
  return {data.begin(), data.size()};
}

inline std::string as_string(capnp::Text::Reader text) {
  return {text.begin(), text.size()};
}

inline Value as_value(capnp::Data::Reader data) {
  return {copy_of(as_bytes(data))};
}

void write_amounts(const Amounts& amounts, capnp::List<wire::Amount>::Builder list);
Amounts read_amounts(capnp::List<wire::Amount>::Reader list);

/// Appends the message, packed.
void append_packed(Bytes& out, capnp::MessageBuilder& message);
Bytes pack(capnp::MessageBuilder& message);

/// Appends the message as a client receives it: its length, then itself, packed.
void append_framed(Bytes& out, capnp::MessageBuilder& message);

/// Appends the message's length, then itself, plain: as clients and links send.
void append_plain(Bytes& out, capnp::MessageBuilder& message);

/// Calls `use` with a plain message, which need not be aligned. Throws if it is malformed.
void read_plain(ByteSpan message, const std::function<void(capnp::AnyPointer::Reader)>& use);

/// Reads a packed message that a node wrote. The bytes must outlive it.
class PackedReader {
 public:
  explicit PackedReader(ByteSpan packed);

  template <class Root>
  typename Root::Reader root() {
    return reader_.getRoot<Root>();
  }

 private:
  kj::ArrayInputStream stream_;
  capnp::PackedMessageReader reader_;
};

/// Builds a message on the stack, and on the heap only what outgrows `Words`.
template <std::size_t Words>
class StackBuilder {
 public:
  capnp::MessageBuilder& message() { return message_; }

  template <class Root>
  typename Root::Builder init() {
    return message_.initRoot<Root>();
  }

 private:
  capnp::word first_segment_[Words] = {};
  capnp::MallocMessageBuilder message_{kj::arrayPtr(first_segment_, Words)};
};

}  // namespace troupe::room
