#pragma once

#include <vector>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Reading the inboxes. Orders are given and deleted through Rows.
namespace troupe::store {

/// What the database has waiting for one node.
struct NodeInbox {
  std::vector<Command> commands;      ///< For it and for the rooms that run on it, oldest first.
  std::vector<RoomId> rooms_to_open;  ///< Services, and rooms that had run elsewhere.
  bool has_all_commands = true;
};

NodeInbox read_inbox(Database& db, NodeId node);

/// Queues the deletion of the orders of rooms that have ended.
void delete_commands_of_ended_rooms(Database& db);

/// Whether the node has yet to carry out an order of that kind for the player.
bool has_command(Database& db, NodeId node, Command::Kind kind, ObjectId player);

}  // namespace troupe::store
