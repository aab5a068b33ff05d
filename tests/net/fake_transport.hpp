#pragma once

#include "net/transport.hpp"

namespace troupe::net {

/// Stands in for a socket below the layer that is tested. The test calls `listener` to deliver
/// bytes, and finds in `sent` what the layer has written.
struct FakeTransport final : Transport {
  void start(Listener& above) override { listener = &above; }
  void send(ByteSpan bytes) override { append(sent, bytes); }
  std::size_t backlog() const override { return 0; }
  void close(std::chrono::seconds /*timeout*/) override {}

  Listener* listener = nullptr;
  Bytes sent;
};

}  // namespace troupe::net
