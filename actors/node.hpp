#pragma once

#include <chrono>
#include <memory>

#include "actors/settings.hpp"
#include "content/load.hpp"
#include "core/metrics.hpp"
#include "store/sql/connection.hpp"
#include "troupe/kind.hpp"

namespace troupe::actors {

/// One node: its loops, its actors and its ports. The arguments must outlive it.
class Node {
 public:
  /// How often try_to_join() and then check_health() are to be called.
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

  /// Any thread may call it. Throws if the files cannot be read.
  void read_pages_again();

  /// Hands the rooms and clients to other nodes and leaves the cluster. False if time ran out.
  bool stop(std::chrono::seconds patience);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace troupe::actors
