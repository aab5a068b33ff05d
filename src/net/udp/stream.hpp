#pragma once

#include "net/udp/cipher.hpp"
#include "net/udp/receiver.hpp"
#include "net/udp/sender.hpp"

namespace troupe::net::udp {

/// One end of a reliable stream in each direction, over datagrams that may be lost or reordered.
/// It knows no socket and no clock. After a `write` or a `take`, and at the `deadline`, send all
/// that `next` gives.
class Stream {
 public:
  void write(ByteSpan bytes) { sender_.write(bytes); }

  /// Appends to `in_order` the bytes that can now be read.
  void receive(const Data& data, Arrival arrival, Time now, Bytes& in_order);

  /// Its piece is valid until the next `write` or `take`.
  std::optional<Data> next(Time now);
  Time deadline() const { return std::min(ack_at_, sender_.deadline()); }

  /// The other side has a new address.
  void on_new_path() { sender_.on_new_path(); }

  /// What was written and waits for the congestion window.
  std::size_t backlog() const { return sender_.written() - sender_.sent(); }
  Offset received() const { return receiver_.received(); }
  bool is_all_acknowledged() const { return sender_.acknowledged() == sender_.written(); }

 private:
  void take_feedback(const Data& newest, Time now);

  Sender sender_;
  Receiver receiver_;
  Time ack_at_ = Time::max();
  Time peer_is_busy_until_;
  Time asks_for_repeats_until_;
  std::optional<std::uint16_t> peer_clock_lead_;  ///< Its `time` less ours when that arrived.
};

}  // namespace troupe::net::udp
