#pragma once

#include <boost/container/flat_map.hpp>

#include "net/udp/congestion.hpp"

namespace troupe::net::udp {

/// Puts the segments of the incoming stream in order.
class Receiver {
 public:
  /// Appends to `in_order` the bytes that can now be read for the first time.
  void receive(Offset offset, ByteSpan segment, Bytes& in_order);

  /// How many bytes have arrived without a gap.
  Offset received() const { return received_; }
  /// How many bytes after those are known to have been sent, and have not come.
  Offset missing() const;

 private:
  void deliver(Offset offset, ByteSpan segment, Bytes& in_order);
  void keep_early(Offset offset, ByteSpan segment);

  Offset received_ = 0;
  Offset highest_offset_ = 0;
  boost::container::flat_map<Offset, Bytes> early_;  ///< Segments that lie beyond a gap.
};

}  // namespace troupe::net::udp
