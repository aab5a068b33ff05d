#pragma once

#include "net/udp/cipher.hpp"
#include "net/udp/receiver.hpp"
#include "net/udp/sender.hpp"

namespace troupe::net::udp {

/// One end of a reliable, two-way stream over datagrams that may be lost or reordered. It uses no
/// socket and no clock. After `write` or `receive`, and at `deadline()`, call `next` and send its
/// result until it returns nothing.
class Stream {
 public:
  void write(ByteSpan bytes) { sender_.write(bytes); }

  /// Appends to `in_order` the bytes that can now be read.
  void receive(const Data& data, Arrival arrival, Time now, Bytes& in_order);

  /// The next datagram to send, if one is due. Its segment is valid until the next `write` or
  /// `receive`.
  std::optional<Data> next(Time now);
  Time deadline() const { return std::min(ack_at_, sender_.deadline()); }

  /// The other side has a new address.
  void on_new_path() { sender_.on_new_path(); }

  /// How many written bytes wait for room in the congestion window.
  std::size_t backlog() const { return sender_.written() - sender_.sent(); }
  Offset received() const { return receiver_.received(); }
  bool is_all_acknowledged() const { return sender_.acknowledged() == sender_.written(); }

 private:
  void apply_feedback(const Data& newest, Time now);

  Sender sender_;
  Receiver receiver_;
  Time ack_at_ = Time::max();
  Time peer_is_busy_until_;
  Time asks_for_repeats_until_;
  /// The other side's newest `time`, minus our clock when it arrived.
  std::optional<std::uint16_t> peer_clock_lead_;
};

}  // namespace troupe::net::udp
