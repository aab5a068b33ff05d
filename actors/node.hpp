#pragma once

#include <chrono>
#include <memory>

#include "actors/settings.hpp"
#include "content/load.hpp"
#include "core/metrics.hpp"
#include "store/sql/connection.hpp"
#include "troupe/kind.hpp"

namespace troupe::actors {

/// One node, with its loops, its actors and its ports. The constructor's arguments must outlive it.
class Node {
 public:
  /// Call try_to_join() this often until it succeeds, and from then on check_health().
  static constexpr std::chrono::milliseconds check_interval{100};

  /// Binds the ports, or throws.
  Node(const Settings& settings, const room::Registry& kinds, const content::LoadedContent& content,
       Metrics& metrics);
  ~Node();

  const store::DatabaseLocation& database() const;

  /// Returns true once the node has joined the cluster and takes clients, and false while it waits
  /// for the database or watches other nodes. Throws if it cannot join.
  bool try_to_join();

  /// Returns false if the process must end, because a room's code does not return.
  bool check_health();

  /// Reads the web pages that the node serves from disk again. Any thread may call it. Throws if
  /// the files cannot be read.
  void read_pages_again();

  /// Drains the node and leaves the cluster. Returns false if that has not ended within `timeout`.
  bool stop(std::chrono::seconds timeout);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace troupe::actors
