#include "bots/messages.hpp"

#include "room/encoding.hpp"

namespace troupe::bots {

Bytes encode(const MessageWriter& write) {
  room::StackBuilder<32> builder;
  write(builder.init<wire::ClientMessage>());
  Bytes bytes;
  room::append_plain(bytes, builder.message());
  return bytes;
}

}  // namespace troupe::bots
