#pragma once

#include <chrono>
#include <memory>

#include "actors/settings.hpp"
#include "content/load.hpp"
#include "core/metrics.hpp"
#include "room/kind.hpp"

namespace troupe::actors {

/// One running node: its loops, its actors and its ports. The arguments must outlive it.
class Node {
 public:
  /// Returns once the node has joined the cluster and takes clients. Throws if it cannot.
  Node(const Settings& settings, const room::Registry& kinds, const content::Loaded& content,
       Metrics& metrics);
  ~Node();

  /// Call it about ten times a second.
  void check_health();

  /// Hands the rooms and clients to other nodes and leaves the cluster. False if time ran out.
  bool stop(std::chrono::seconds patience);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace troupe::actors
