#include "store/sql/nodes.hpp"

#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <nlohmann/json.hpp>

#include "core/crypto.hpp"
#include "store/sql/connection.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/log.hpp"
#include "store/sql/row_mapping.hpp"
#include "store/sql/transaction.hpp"

namespace troupe::store {

/// A node, with the two fields that its row holds as text.
struct NodeRow {
  Node node;
  std::string state;
  std::string kinds;
};

template <>
struct Table<NodeRow> {
  static constexpr const char* name = "nodes";
  static void columns(auto& row, auto each) {
    each("id", row.node.id);
    each("name", row.node.name);
    each("generation", row.node.generation);
    each("state", row.state);
    each("is_gateway", row.node.is_gateway);
    each("kinds", row.kinds);
    each("host", row.node.address.host);
    each("port", row.node.address.port);
    each("cluster_host", row.node.cluster_address.host);
    each("cluster_port", row.node.cluster_address.port);
    each("console_url", row.node.console_url);
    each("pid", row.node.pid);
    each("process_token", row.node.process_token);
    each("release", row.node.release);
    each("started_at", row.node.started_at);
  }
};

namespace {

NodeState state_named(const std::string& name) {
  if (name == name_of(NodeState::live)) return NodeState::live;
  return name == name_of(NodeState::draining) ? NodeState::draining : NodeState::stopping;
}

/// Queues the query for the nodes that are not marked dead.
void select_nodes(Database& db, std::vector<Node>& nodes) {
  static const std::string sql = fmt::format(R"(
    SELECT {}, (SELECT counter FROM leases WHERE node = nodes.id ORDER BY counter DESC LIMIT 1),
               (SELECT report FROM leases WHERE node = nodes.id ORDER BY counter DESC LIMIT 1)
    FROM nodes WHERE state <> 'dead' ORDER BY name)",
                                             column_list<NodeRow>());
  db.select(sql, {}, [&nodes](Row& row) {
    auto stored = read_fields<NodeRow>(row);
    Node& node = nodes.emplace_back(std::move(stored.node));
    node.state = state_named(stored.state);
    nlohmann::json::parse(stored.kinds).get_to(node.kinds);
    node.lease_counter = row.number();
    node.report = decode_report(row.text());
  });
}

/// Waits for the node's writers to finish, and keeps new ones out.
void begin_marking(Database& db, NodeId node) {
  db.begin();
  db.lock({lock_key::fence(node)}, Database::LockMode::exclusive);
}

/// Queues a log entry about the node.
void log_node(Database& db, std::int64_t now, const std::string& name,
              std::string_view what_happened, bool is_failure = false) {
  append_to_log(db, {{LogEntry::Kind::node, now, fmt::format("Node {} {}", name, what_happened),
                      is_failure}});
}

const char* describe_change(NodeState state) {
  if (state == NodeState::live) return "is in service again";
  return state == NodeState::draining ? "began to drain" : "began to drain, in order to stop";
}

void insert_node(Database& db, const Node& node) {
  std::vector<NodeRow> rows;
  rows.push_back({node, name_of(node.state), nlohmann::json(node.kinds).dump()});
  RowWriter(rows).insert(db);
  db.execute("INSERT INTO leases (node, counter, report) VALUES ($1, 0, $2)",
             {node.id, encode_report(node.report)});
  db.execute("INSERT INTO progress (node, number, rooms) VALUES ($1, 0, $2)", {node.id, Bytes()});
  for (const char* name :
       {writer::journal, writer::logins, writer::joins, writer::calls, writer::janitor}) {
    db.execute("INSERT INTO commits (node, writer, number) VALUES ($1, $2, 0)", {node.id, name});
  }
}

}  // namespace

NameInUse::NameInUse(const Node& holder)
    : std::runtime_error(
          fmt::format("the node at {}:{} is already called '{}'; choose another --name",
                      holder.address.host, holder.address.port, holder.name)) {}

std::vector<Node> list_nodes(Database& db) {
  std::vector<Node> nodes;
  select_nodes(db, nodes);
  db.sync();
  return nodes;
}

Membership send_heartbeat(Database& db, NodeId node, const NodeReport& report) {
  // It does no harm if a crash of the database undoes a heartbeat, so this does not wait for the
  // disk.
  db.begin(Database::Durability::may_be_lost);
  write_heartbeat(db, node, report);
  db.execute("COMMIT");
  Membership membership;
  select_nodes(db, membership.nodes);
  db.select("SELECT content FROM cluster", {}, [&](Row& row) { membership.content = row.text(); });
  db.read_clock(membership.now);
  db.sync();
  return membership;
}

Node register_node(Database& db, Node node) {
  for (const Node& other : list_nodes(db)) {
    if (other.name == node.name && other.cluster_address == node.cluster_address) {
      mark_node_dead(db, other, DeathCause::restarted);
    }
  }
  db.begin();
  db.lock({lock_key::membership}, Database::LockMode::exclusive);
  db.read_clock(node.started_at);
  db.select("SELECT coalesce(max(generation), 0) + 1 FROM nodes WHERE name = $1", {node.name},
            [&](Row& row) { node.generation = row.number(); });
  for (const Node& other : list_nodes(db)) {
    if (other.name != node.name) continue;
    if (other.cluster_address != node.cluster_address) throw NameInUse(other);
    throw Conflict("the node's last generation has only just stopped");
  }
  node.id = static_cast<NodeId>(boost::endian::load_little_u48(secure_random_bytes(6).data())) + 1;
  node.report.written_at = node.started_at;
  insert_node(db, node);
  log_node(db, node.started_at, node.name, node.generation == 1 ? "joined" : "joined again");
  db.commit();
  return node;
}

void set_node_state(Database& db, NodeId node, NodeState state) {
  auto changed = db.first(R"(UPDATE nodes SET state = $2
                             WHERE id = $1 AND state IN ('live', 'draining') AND state <> $2
                             RETURNING name)",
                          {node, name_of(state)});
  if (changed) log_node(db, db.now_ms(), changed->text(), describe_change(state));
}

bool mark_node_dead(Database& db, const Node& node, DeathCause cause) {
  db.end_connections(connections_of(node.process_token));
  const std::int64_t now = db.now_ms();
  begin_marking(db, node.id);
  const auto marked = db.first(R"(
    UPDATE nodes SET state = 'dead', died_at = $3, death_cause = $4 WHERE id = $1 AND state <> 'dead'
    AND $2 = (SELECT counter FROM leases WHERE node = $1 ORDER BY counter DESC LIMIT 1) RETURNING id)",
                               {node.id, node.lease_counter, now, cause});
  if (marked) log_node(db, now, node.name, fmt::format("died: {}", explain(cause)), true);
  db.commit();
  return marked.has_value();
}

void mark_self_dead(Database& db, NodeId node) {
  const std::int64_t now = db.now_ms();
  begin_marking(db, node);
  auto marked = db.first(
      "UPDATE nodes SET state = 'dead', died_at = $2 WHERE id = $1 AND state <> 'dead' RETURNING "
      "name",
      {node, now});
  if (marked) log_node(db, now, marked->text(), "drained and stopped");
  db.commit();
}

std::vector<NodeId> list_dead_nodes(Database& db) {
  std::vector<NodeId> dead;
  for (Row& row : db.query("SELECT id FROM nodes WHERE state = 'dead'"))
    dead.push_back(row.number());
  return dead;
}

void clean_up_dead_nodes(Database& db, const std::vector<NodeId>& dead, std::int64_t now) {
  constexpr std::int64_t kept_ms = 24 * 60 * 60 * 1000;
  if (dead.empty()) return;
  std::vector<NodeId> forgotten;
  db.execute("DELETE FROM commands WHERE node = ANY($1)", {list_of(dead)});
  db.select(R"(DELETE FROM nodes WHERE id = ANY($1) AND died_at < $2
               AND (SELECT count(*) FROM rooms WHERE owner = nodes.id) = 0
               AND (SELECT count(*) FROM accounts WHERE gateway = nodes.id AND gateway <> 0) = 0
               RETURNING id)",
            {list_of(dead), now - kept_ms}, [&](Row& row) { forgotten.push_back(row.number()); });
  db.sync();
  if (forgotten.empty()) return;
  for (const char* table : {"leases", "progress", "commits", "takeovers"}) {
    db.execute(fmt::format("DELETE FROM {} WHERE node = ANY($1)", table), {list_of(forgotten)});
  }
}

}  // namespace troupe::store
