#pragma once

#include <memory>

#include "actors/runtime/context.hpp"
#include "net/transport.hpp"
#include "store/sql/connection.hpp"

/// Starts each kind of actor on a loop. Other actors know it only by the handle that comes back.
namespace troupe::actors {

/// The transport's socket must belong to `loop`.
SessionActor spawn_session(Loop& loop, const Context& node,
                           std::shared_ptr<net::Transport> transport);

RoomActor spawn_room(Loop& loop, const Context& node, RoomReady ready);
AdmissionActor spawn_admission(Loop& loop, const Context& node, SharedClusterView view);
ObjectManagerActor spawn_object_manager(Loop& loop, const Context& node, SharedClusterView view);
ShardActor spawn_shard(Loop& loop, const Context& node, SharedClusterView view);
LoaderActor spawn_loader(Loop& loop, const Context& node);

/// A link for a connection that another node has made.
LinkActor spawn_link(Loop& loop, const Context& node, net::Socket incoming);

/// A link that dials `peer` after `pause`.
LinkActor spawn_link(Loop& loop, const Context& node, NodeId self, const store::Node& peer,
                     std::chrono::milliseconds pause);

/// These block on the database, so they stay off the game loops. Those that share a connection must
/// share a loop.
using SharedConnection = std::shared_ptr<store::Connection>;
LeaseActor spawn_lease(Loop& loop, const Context& node, SharedConnection connection,
                       SharedClusterView view);
JournalActor spawn_journal(Loop& loop, const Context& node, SharedConnection connection,
                           SharedClusterView view);
LoginsActor spawn_logins(Loop& loop, const Context& node, SharedConnection connection,
                         SharedClusterView view);
JoinsActor spawn_joins(Loop& loop, const Context& node, SharedConnection connection,
                       SharedClusterView view);
CallsActor spawn_calls(Loop& loop, const Context& node, SharedConnection connection,
                       SharedClusterView view);
ReaderActor spawn_reader(Loop& loop, const Context& node, SharedConnection connection,
                         SharedClusterView view);
JanitorActor spawn_janitor(Loop& loop, const Context& node, SharedConnection connection,
                           SharedClusterView view);

}  // namespace troupe::actors
