#pragma once

#include <memory>
#include <vector>

#include "net/acceptor.hpp"
#include "net/transport.hpp"

namespace troupe::net {

class TcpTransport;

/// Holds one loop's writes until the end of its turn, and then makes them in a row. The kernel's
/// code and ours then each run from a warm cache.
class SendBatch {
 public:
  void add(TcpTransport& transport, ByteSpan bytes);
  void flush();

 private:
  struct Write {
    TcpTransport* transport = nullptr;
    std::size_t size = 0;
  };

  std::vector<Write> writes_;
  Bytes bytes_;
};

/// The batch belongs to the socket's loop.
std::shared_ptr<Transport> make_tcp_transport(Socket socket, SendBatch& batch);

}  // namespace troupe::net
