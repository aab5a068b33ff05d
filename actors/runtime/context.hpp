#pragma once

#include <functional>
#include <vector>

#include "actors/protocol.hpp"
#include "actors/runtime/loop.hpp"
#include "actors/settings.hpp"
#include "core/metrics.hpp"
#include "net/tls.hpp"

namespace troupe::actors {

/// What every actor of a node is given. It is filled in before the loops start.
struct Context {
  const Settings& settings;
  const room::Registry& kinds;
  Metrics& metrics;

  std::vector<Loop*> game_loops;  ///< Sessions, rooms and links run on these.
  std::optional<net::ClusterTls> cluster_tls;
  StoreActor store;
  ShardActor shard;
  ObjectManagerActor object_manager;
  LoaderActor loader;

  /// Called once, when a stopping node has left the cluster.
  std::function<void()> on_left;
};

}  // namespace troupe::actors
