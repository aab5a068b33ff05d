#pragma once

#include <vector>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Reading the commands for a node and its rooms. Commands are added and deleted through Rows.
namespace troupe::store {

/// What the database has waiting for one node. The inboxes of its rooms are in inboxes.hpp.
struct NodeInbox {
  std::vector<Command> commands;  ///< For the node and for the rooms that run on it, oldest first.

  /// Rooms that it has been given and must open at once: services, and rooms that have run before.
  std::vector<RoomId> rooms_to_open;

  /// False if there were more commands than one read takes.
  bool has_all_commands = true;
};

NodeInbox read_inbox(Database& db, NodeId node);

/// Queues the deletion of the commands for rooms that have ended.
void delete_commands_of_ended_rooms(Database& db);

/// Whether the node has yet to carry out a command of that kind for the player.
bool has_command(Database& db, NodeId node, Command::Kind kind, ObjectId player);

}  // namespace troupe::store
