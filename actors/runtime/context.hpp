#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "actors/protocol.hpp"
#include "actors/runtime/loop.hpp"
#include "actors/runtime/stuck_rooms.hpp"
#include "actors/settings.hpp"
#include "core/metrics.hpp"
#include "net/tls.hpp"

namespace troupe::actors {

/// What every actor of a node is given: the settings, and the handles of the node's other actors.
/// It is filled in before the loops start, and does not change afterwards.
struct Context {
  const Settings& settings;
  const room::Registry& kinds;
  Metrics& metrics;

  std::vector<Loop*> game_loops;  ///< Sessions, rooms and links run on these.
  std::optional<net::ClusterTls> cluster_tls;
  LeaseActor lease;
  JournalActor journal;
  LoginsActor logins;
  JoinsActor joins;
  CallsActor calls;
  ReaderActor reader;
  JanitorActor janitor;
  ShardActor shard;
  AdmissionActor admission;
  ObjectManagerActor object_manager;
  LoaderActor loader;

  /// Called once, when a stopping node has left the cluster.
  std::function<void()> on_left;

  /// Called when the journal has stored the room of a RoomStuck as failed.
  std::function<void()> on_stuck_room_stored;

  std::shared_ptr<StuckRooms> stuck_rooms = std::make_shared<StuckRooms>();
};

}  // namespace troupe::actors
