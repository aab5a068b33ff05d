#pragma once

#include <cstdint>
#include <memory>

#include "cluster/support/scratch.hpp"
#include "cluster/support/wait.hpp"

namespace troupe::harness {

/// Passes TCP connections on to a loopback port, as a bad network would. It holds a bounded number
/// of bytes, so a long stall pushes back on the sender.
class Relay {
 public:
  explicit Relay(std::uint16_t target);
  ~Relay();

  std::uint16_t port() const { return ports_.first(); }

  /// Each way.
  void set_delay(Span delay);
  /// Nothing passes, not even a close.
  void stall();
  /// Closes all connections, and each new one at once.
  void cut();
  /// Ends a stall or a cut.
  void heal();

 private:
  class Switchboard;

  Ports ports_;
  std::shared_ptr<Switchboard> switchboard_;
};

}  // namespace troupe::harness
