#pragma once

#include <vector>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Reading the inboxes. Orders are given and deleted through Rows.
namespace troupe::store {

/// What the database has waiting for one node.
struct Inbox {
  std::vector<Order> orders;          ///< For it and for the rooms that run on it, oldest first.
  std::vector<RoomId> rooms_to_open;  ///< Services, and rooms that had run elsewhere.
  bool has_all_orders = true;
};

Inbox read_inbox(Database& db, NodeId node);

/// Queues the deletion of the orders of rooms that have ended.
void clear_lost_orders(Database& db);

/// Whether the node has yet to carry out an order of that kind for the player.
bool has_order(Database& db, NodeId node, Order::Kind kind, ObjectId player);

}  // namespace troupe::store
