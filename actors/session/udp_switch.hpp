#pragma once

#include <memory>

#include "actors/session/client_writer.hpp"

namespace troupe::actors {

/// Switches a session from TCP to UDP, as docs/reference/udp.md describes. The node's messages
/// switch first, as soon as the client has proved its UDP address. The client's messages switch
/// when it sends `movedToUdp`.
class UdpSwitch {
 public:
  UdpSwitch(net::udp::Server& server, ClientWriter& writer)
      : offer_(server.offer([this, &writer] { tcp_ = writer.switch_to_udp(offer_.transport); })) {}

  UdpSwitch(const UdpSwitch&) = delete;
  UdpSwitch& operator=(const UdpSwitch&) = delete;

  /// Closes the transport that the writer is not using. Call it once, before destroying this.
  void finish() { (tcp_ ? tcp_ : offer_.transport)->close(ClientWriter::time_to_close); }

  const net::udp::Server::Offer& offer() const { return offer_; }
  bool has_writer_switched() const { return tcp_ != nullptr; }

 private:
  net::udp::Server::Offer offer_;
  std::shared_ptr<net::Transport> tcp_;  ///< Null until the writer has switched.
};

}  // namespace troupe::actors
