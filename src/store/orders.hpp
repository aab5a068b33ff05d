#pragma once

#include <vector>

#include "store/transaction.hpp"

namespace troupe::store {

void give_order(Transaction& tx, const Order& order);

/// An order for a room is for its owner, once the room runs there.
bool has_orders(Database& db, NodeId node);
std::vector<Order> take_orders(Transaction& tx, NodeId node);

}  // namespace troupe::store
