#pragma once

#include <chrono>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace troupe::actors {

/// The connections that have not yet asked to log in, grouped by their addresses. Only these count
/// against an address's limit, so any number of real players can share one address.
template <class Connection>
class AnonymousConnections {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Players who arrive together are all in their handshakes at once. So for this long, an address
  /// may have `burst_factor` times its limit.
  static constexpr std::chrono::seconds burst_time{2};
  static constexpr std::size_t burst_factor = 10;

  struct Excess {
    Connection connection;
    std::string address;
  };

  explicit AnonymousConnections(std::size_t limit_per_address) : limit_(limit_per_address) {}

  void add(const Connection& connection, const std::string& address, Time now) {
    const auto queue = queues_.try_emplace(address).first;
    positions_[connection] = {queue, queue->second.insert(queue->second.end(), {connection, now})};
    if (queue->second.size() > limit_) over_limit_.insert(address);
  }

  void remove(const Connection& connection) {
    const auto found = positions_.extract(connection);
    if (!found) return;
    const auto [queue, position] = found.mapped();
    queue->second.erase(position);
    if (queue->second.size() == limit_) over_limit_.erase(queue->first);
    if (queue->second.empty()) queues_.erase(queue);
  }

  /// While an address is over its limit, take_excess() may find more as time passes.
  bool is_any_over_limit() const { return !over_limit_.empty(); }

  /// Takes out the connections that must be closed. Each address loses its oldest first.
  std::vector<Excess> take_excess(Time now) {
    std::vector<Excess> excess;
    for (const std::string& address : over_limit_) {
      const Queue& queue = queues_.at(address);
      for (std::size_t left = queue.size(); const Entry& entry : queue) {
        const bool is_in_burst = now - entry.since < burst_time;
        if (left-- <= (is_in_burst ? limit_ * burst_factor : limit_)) break;
        excess.push_back({entry.connection, address});
      }
    }
    for (const Excess& each : excess) remove(each.connection);
    return excess;
  }

 private:
  struct Entry {
    Connection connection;
    Time since;
  };

  using Queue = std::list<Entry>;
  using Queues = std::map<std::string, Queue>;  ///< By address.

  std::size_t limit_;
  Queues queues_;
  std::set<std::string> over_limit_;
  std::unordered_map<Connection, std::pair<typename Queues::iterator, typename Queue::iterator>>
      positions_;
};

}  // namespace troupe::actors
