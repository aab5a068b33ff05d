#pragma once

#include <capnp/message.h>
#include <capnp/serialize-packed.h>
#include <capnp/serialize.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/protocol.capnp.h"
#include "troupe/core.hpp"
#include "troupe/value.hpp"

/// Converting between Cap'n Proto's types and ours, and turning messages into bytes and back.
///
/// A message is "packed" if Cap'n Proto's packing has removed its zero bytes, and otherwise
/// "plain". It is "framed" if its length comes before it, as on a connection.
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

/// A copy of the list if `is_present`. Pass the `hasX()` and the `getX()` of one field.
template <class ListReader>
auto optional_list(bool is_present, ListReader list) {
  std::optional<std::vector<decltype(list[0])>> items;
  if (is_present) items.emplace(list.size());
  for (unsigned i = 0; is_present && i < list.size(); ++i) (*items)[i] = list[i];
  return items;
}

/// `list` must be as long as `texts`.
void write_texts(std::span<const std::string> texts, capnp::List<capnp::Text>::Builder list);
std::vector<std::string> read_texts(capnp::List<capnp::Text>::Reader list);

/// `list` must be as long as `amounts`.
void write_amounts(const Amounts& amounts, capnp::List<wire::Amount>::Builder list);
Amounts read_amounts(capnp::List<wire::Amount>::Reader list);

/// These two pack a message, without framing it.
void append_packed(Bytes& out, capnp::MessageBuilder& message);
Bytes pack(capnp::MessageBuilder& message);

/// Appends the message packed and framed, as a node sends it to a client.
void append_framed(Bytes& out, capnp::MessageBuilder& message);

/// Appends the message plain and framed, as clients and links send it.
void append_plain(Bytes& out, capnp::MessageBuilder& message);

/// Calls `use` with the root of a plain message, whose bytes need not be aligned. Throws if it is
/// malformed.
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

/// Reads a packed struct that may be absent, such as an account's avatar or loadout. The bytes must
/// outlive it.
template <class Root>
class OptionalStruct {
 public:
  explicit OptionalStruct(ByteSpan packed) {
    if (!packed.empty()) reader_.emplace(packed);
  }

  /// If there were no bytes, every field has its default value.
  typename Root::Reader get() { return reader_ ? reader_->root<Root>() : typename Root::Reader(); }

 private:
  std::optional<PackedReader> reader_;
};

/// Builds a message on the stack. Only what does not fit into `Words` goes on the heap.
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
