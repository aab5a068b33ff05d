#include "store/orders.hpp"

#include "store/ledger.hpp"

namespace troupe::store {
namespace {

constexpr std::int64_t order_life_ms = 30'000;

std::vector<Row> select_orders(Database& db, NodeId node) {
  return db.query(R"(
    SELECT orders.id, orders.kind, node, room, player, number, reason, messages
    FROM orders LEFT JOIN rooms ON rooms.id = room
    WHERE node = $1 OR (owner = $1 AND is_running = 1) ORDER BY orders.id)",
                  {node});
}

}  // namespace

void give_order(Transaction& tx, const Order& order) {
  tx.db.execute("DELETE FROM orders WHERE given_at < $1", {tx.now - order_life_ms});
  tx.db.execute("UPDATE cluster SET last_order = last_order + 1");
  tx.db.execute(
      R"(INSERT INTO orders (id, given_at, kind, node, room, player, number, reason, messages)
                   SELECT last_order, $1, $2, $3, $4, $5, $6, $7, $8 FROM cluster)",
      {tx.now, static_cast<int>(order.kind), order.node, order.room, bits_of(order.player),
       order.number, order.reason, order.messages});
}

bool has_orders(Database& db, NodeId node) {
  return !select_orders(db, node).empty();
}

std::vector<Order> take_orders(Transaction& tx, NodeId node) {
  std::vector<Order> orders;
  for (Row& row : select_orders(tx.db, node)) {
    tx.db.execute("DELETE FROM orders WHERE id = $1", {row.number()});
    orders.push_back({row.number<Order::Kind>(), row.number(), row.number(), row.number<ObjectId>(),
                      row.number(), row.text(), row.bytes()});
    if (Order& order = orders.back(); order.kind == Order::Kind::refresh_player) {
      order.standing =
          read_profile(tx.db, find_player(tx.db, order.player).value_or(Account{})).standing();
    }
  }
  return orders;
}

}  // namespace troupe::store
