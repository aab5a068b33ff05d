#include "bots/messages.hpp"

#include "room/encoding.hpp"

namespace troupe::bots {

Bytes encode(const Compose& compose) {
  room::StackBuilder<32> builder;
  compose(builder.init<wire::ClientMessage>());

  const std::size_t size =
      capnp::computeSerializedSizeInWords(builder.message()) * sizeof(capnp::word);
  Bytes bytes(length_size + size);
  boost::endian::store_little_u32(bytes.data(), size);
  kj::ArrayOutputStream stream(kj::arrayPtr(&bytes[length_size], size));
  capnp::writeMessage(stream, builder.message());
  return bytes;
}

void read_plain(ByteSpan message, const std::function<void(capnp::AnyPointer::Reader)>& use) {
  capnp::word scratch[64];
  kj::ArrayInputStream stream(room::as_data(message));
  capnp::InputStreamMessageReader reader(stream, {}, scratch);
  use(reader.getRoot<capnp::AnyPointer>());
}

}  // namespace troupe::bots
