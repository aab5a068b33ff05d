#pragma once

#include "bots/clock.hpp"
#include "bots/transport.hpp"
#include "net/udp/cipher.hpp"

namespace troupe::bots {

/// What a node tells a client that asks for UDP.
struct UdpOffer {
  std::string host;
  std::uint16_t port = 0;
  net::udp::ConnectionId connection = 0;
  net::udp::Key client_key{};
  net::udp::Key node_key{};
};

/// The client's side of docs/reference/udp.md. Until `start`, it only tries to prove its address to
/// the node. It buffers what arrives meanwhile, and reports no failure.
class UdpTransport final : public Transport {
 public:
  /// The first hello waits for `delay`.
  UdpTransport(boost::asio::io_context& loop, const UdpOffer& offer, TimeSpan delay);
  ~UdpTransport() override;

  /// Begins to deliver bytes. The receiver is never called from within this function.
  void start(Receiver& receiver);

  void send(ByteSpan bytes) override;
  std::string remote_address() const override;

 private:
  class Channel;

  std::shared_ptr<Channel> channel_;
};

}  // namespace troupe::bots
