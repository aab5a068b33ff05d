#pragma once

#include <list>

#include "bots/gateway_list.hpp"
#include "bots/transport.hpp"

namespace troupe::bots {

/// Opens connections to gateways, several at a time if necessary. So an address that never answers,
/// such as a private one, does not delay the others.
class Dialer {
 public:
  /// `on_open` means that `take_open` has a connection. `on_bytes` and `on_closed` come only from
  /// the connection that was taken last.
  class Listener : public Transport::Receiver {
   public:
    virtual void on_failed_dial(const Gateway& gateway, const std::string& cause) = 0;

   protected:
    ~Listener() = default;
  };

  struct Opened {
    Gateway gateway;
    std::unique_ptr<Transport> transport;
  };

  Dialer(boost::asio::io_context& loop, GatewayList& gateways, Listener& listener);
  ~Dialer();

  void dial_if_due(Time now);
  void fail_dials_started_by(Time started_at);

  /// Returns an open connection, if there is one. The caller must have closed the one before.
  std::optional<Opened> take_open();

  /// Closes the connections that were not taken.
  void stop();

 private:
  struct Dial;

  void fail(Dial& dial, const std::string& cause);

  boost::asio::io_context& loop_;
  GatewayList& gateways_;
  Listener& listener_;
  std::list<std::unique_ptr<Dial>> dials_;  ///< Oldest first.
  std::unique_ptr<Dial> taken_;
};

}  // namespace troupe::bots
