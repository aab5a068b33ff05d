#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "bots/backoff.hpp"
#include "bots/clock.hpp"
#include "troupe/client.hpp"

namespace troupe::bots {

/// Decides which gateway a client dials next, and when. It knows the gateways from the client's
/// options, and those that the cluster named last. A gateway that was taken is not due again until
/// it has failed.
class GatewayList {
 public:
  /// Each seed gives its own order, so that the clients of a lost gateway spread over the others.
  GatewayList(const std::vector<Gateway>& configured, std::size_t seed);

  /// Takes the gateway that worked last, if it is due.
  std::optional<Gateway> take_preferred(Time now);
  /// Takes the gateway that has been due for longest.
  std::optional<Gateway> take_next(Time now);

  void on_welcome(const Gateway& gateway);
  /// Until some gateway sends a `welcome`, the first one that answers at all is preferred.
  void on_goodbye(const Gateway& gateway);
  /// A dial or a login has failed.
  void on_failure(const Gateway& gateway, Time now, bool is_busy = false);
  /// A connection that was logged in has ended.
  void on_loss(const Gateway& gateway, Time now);

  /// Replaces the gateways that the cluster named before, unless the list is empty.
  void learn(const std::vector<Gateway>& advertised);

  bool have_all_failed_twice() const;

 private:
  struct Entry {
    Gateway gateway;
    bool is_configured = false;
    /// The cluster named it, so it is a node's address and not a proxy.
    bool is_advertised = false;
    std::uint64_t failures = 0;
    Time due_at = Time::min();
    Backoff backoff;
  };

  Entry* find(const Gateway& gateway);
  static std::optional<Gateway> take(Entry* entry, Time now);

  std::vector<Entry> entries_;
  std::optional<Gateway> preferred_;
  std::minstd_rand random_;
};

}  // namespace troupe::bots
