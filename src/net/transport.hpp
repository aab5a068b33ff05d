#pragma once

#include <cstddef>

#include "core/bytes.hpp"

namespace troupe::net {

/// A client's connection as a stream of bytes. Use it only on the thread of its socket's loop.
class Transport {
 public:
  class Listener {
   public:
    virtual void on_bytes(ByteSpan bytes) = 0;
    virtual void on_closed() = 0;

   protected:
    ~Listener() = default;
  };

  virtual ~Transport() = default;

  /// The listener is called until on_closed() or close(), and never from within another call.
  virtual void start(Listener& listener) = 0;

  /// Never blocks. What the socket does not take waits in the backlog, which the caller bounds.
  virtual void send(ByteSpan bytes) = 0;
  virtual std::size_t backlog() const = 0;

  /// Gives what was sent a moment to arrive, then closes.
  virtual void close() = 0;
};

}  // namespace troupe::net
