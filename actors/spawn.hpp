#pragma once

#include <memory>

#include "actors/runtime/context.hpp"
#include "net/transport.hpp"
#include "store/sql/connection.hpp"

/// Starts each kind of actor on a loop. The classes themselves are private to their folders.
namespace troupe::actors {

/// The transport's socket belongs to `loop`.
SessionActor spawn_session(Loop& loop, const Context& node,
                           std::shared_ptr<net::Transport> transport);

RoomActor spawn_room(Loop& loop, const Context& node, RoomReady ready);
ObjectManagerActor spawn_object_manager(Loop& loop, const Context& node, SharedClusterView view);
ShardActor spawn_shard(Loop& loop, const Context& node, SharedClusterView view);
LoaderActor spawn_loader(Loop& loop, const Context& node);

/// One for a call that has come in, and one that calls `peer` after a pause.
LinkActor spawn_link(Loop& loop, const Context& node, net::Socket call);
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
