#pragma once

#include "actors/session/client_writer.hpp"

namespace troupe::actors {

/// Takes a session from TCP to UDP, as docs/reference/udp.md describes. The node's messages move first, once
/// the client has proved its address. The client's move when it says so.
class UdpMove {
 public:
  UdpMove(net::udp::Server& server, ClientWriter& writer)
      : offer_(server.offer([this, &writer] { tcp_ = writer.move_to(offer_.transport); })) {}

  UdpMove(const UdpMove&) = delete;
  UdpMove& operator=(const UdpMove&) = delete;

  /// Closes the transport that the writer is not using. Call it once, before destroying this.
  void end() { (tcp_ ? tcp_ : offer_.transport)->close(ClientWriter::time_to_close); }

  const net::udp::Server::Offer& offer() const { return offer_; }
  bool has_writer_moved() const { return tcp_ != nullptr; }

 private:
  net::udp::Server::Offer offer_;
  std::shared_ptr<net::Transport> tcp_;
};

}  // namespace troupe::actors
