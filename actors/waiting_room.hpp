#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

namespace troupe::actors {

/// The connections that have not yet asked to log in, by address. Only these count against an
/// address, so any number of real players can share one.
template <class Connection>
class WaitingRoom {
 public:
  /// If the address now has more than `limit`, takes out and returns the one that has waited
  /// longest.
  std::optional<Connection> add(const Connection& connection, const std::string& address,
                                std::size_t limit) {
    const auto queue = queues_.try_emplace(address).first;
    places_[connection] = {queue, queue->second.insert(queue->second.end(), connection)};
    if (queue->second.size() <= limit) return std::nullopt;
    Connection oldest = queue->second.front();
    remove(oldest);
    return oldest;
  }

  void remove(const Connection& connection) {
    const auto place = places_.extract(connection);
    if (!place) return;
    const auto [queue, position] = place.mapped();
    queue->second.erase(position);
    if (queue->second.empty()) queues_.erase(queue);
  }

 private:
  using Queue = std::list<Connection>;
  using Queues = std::map<std::string, Queue>;

  Queues queues_;
  std::unordered_map<Connection, std::pair<typename Queues::iterator, typename Queue::iterator>>
      places_;
};

}  // namespace troupe::actors
