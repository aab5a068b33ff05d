#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

namespace troupe::harness {

/// Passes TCP connections on to a loopback port, as a slow or broken network would. It runs on a
/// thread of its own. It holds a bounded number of bytes, so a long stall pushes back on the
/// sender.
class Relay {
 public:
  /// Listens on `port`, or on any free one.
  explicit Relay(std::uint16_t target, std::uint16_t port = 0);
  ~Relay();

  std::uint16_t port() const;

  /// The delay applies in each direction.
  void set_delay(std::chrono::nanoseconds delay);
  /// Nothing passes, not even a close.
  void stall();
  /// Closes all connections, and each new one at once.
  void cut();
  /// Ends a stall or a cut, and forgets a fault that is still waiting for its commit.
  void heal();

  /// These two wait for the next PostgreSQL transaction that has `text` in a statement or an
  /// argument. The first delivers all of it but the commit, and then stalls every connection, so
  /// the server is left with half a pipeline and its locks.
  void stall_before_commit(std::string text);
  /// The second delivers the commit, and closes that one connection before the answer.
  void break_after_commit(std::string text);
  bool is_waiting_for_commit() const;

 private:
  class Loop;

  std::unique_ptr<Loop> loop_;
};

}  // namespace troupe::harness
