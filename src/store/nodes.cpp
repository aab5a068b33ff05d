#include "store/nodes.hpp"

#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <nlohmann/json.hpp>

#include "room/encoding.hpp"
#include "schema/stored.capnp.h"
#include "store/logins.hpp"
#include "store/rooms.hpp"

namespace troupe::store {
namespace {

// Leases are renewed once a commit interval, so this much more must pass for a whole lease of
// silence.
constexpr auto lease_term = lease + commit_interval;

constexpr std::int64_t dead_rows_kept_ms = 24 * 60 * 60 * 1000;

NodeState state_named(const std::string& name) {
  if (name == name_of(NodeState::live)) return NodeState::live;
  return name == name_of(NodeState::draining) ? NodeState::draining : NodeState::stopping;
}

NodeId random_node_id() {
  return static_cast<NodeId>(boost::endian::load_little_u48(secret_bytes(6).data())) + 1;
}

Node read_node(Row& row) {
  return {.id = row.number(),
          .name = row.text(),
          .generation = row.number(),
          .is_gateway = row.number<bool>(),
          .kinds = nlohmann::json::parse(row.text()).get<std::map<std::string, int>>(),
          .address = {row.text(), row.number<std::uint16_t>()},
          .cluster_address = {row.text(), row.number<std::uint16_t>()},
          .pid = row.number(),
          .release = row.text(),
          .started_at = row.number(),
          .lease_until = row.number(),
          .report = {state_named(row.text()), row.text(), row.number<bool>(), row.number(),
                     row.number(), row.number(), row.number(), row.number(), row.number(),
                     row.number()}};
}

}  // namespace

const char* name_of(NodeState state) {
  if (state == NodeState::live) return "live";
  return state == NodeState::draining ? "draining" : "stopping";
}

std::vector<Node> list_nodes(Database& db) {
  std::vector<Node> nodes;
  for (Row& row : db.query(R"(
         SELECT id, name, generation, is_gateway, kinds, host, port, cluster_host, cluster_port,
                pid, release, started_at, lease_until,
                state, content, is_busy, sessions, links, load, ticks, tick_us, frames, bytes_sent
         FROM nodes WHERE state <> 'dead' ORDER BY name)")) {
    nodes.push_back(read_node(row));
  }
  return nodes;
}

Node register_node(Transaction& tx, Node node) {
  for (const Node& other : list_nodes(tx.db)) {
    if (other.cluster_address == node.cluster_address && other.name == node.name) {
      bury_node(tx, other.id, std::numeric_limits<std::int64_t>::max());
    } else if (other.name == node.name && !bury_node(tx, other.id, tx.now)) {
      throw NameInUse(fmt::format("the node at {}:{} is already called '{}'; choose another --name",
                                  other.address.host, other.address.port, node.name));
    }
  }
  node.id = random_node_id();
  node.generation = tx.db.number(
      "SELECT coalesce(max(generation), 0) + 1 FROM nodes WHERE name = $1", {node.name});
  tx.db.execute("DELETE FROM nodes WHERE state = 'dead' AND (name = $1 OR lease_until < $2)",
                {node.name, tx.now - dead_rows_kept_ms});
  tx.db.execute(R"(
    INSERT INTO nodes (id, name, generation, state, is_gateway, kinds, host, port, cluster_host,
                       cluster_port, pid, release, started_at, lease_until)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14))",
                {node.id, node.name, node.generation, name_of(node.report.state), node.is_gateway,
                 nlohmann::json(node.kinds).dump(), node.address.host, node.address.port,
                 node.cluster_address.host, node.cluster_address.port, node.pid, node.release,
                 tx.now, tx.now + lease_term.count()});
  return node;
}

std::optional<std::int64_t> fence(Database& db, NodeId node) {
  auto row = db.first(R"(UPDATE nodes SET last_commit = last_commit
                         WHERE id = $1 AND state <> 'dead' RETURNING last_commit)",
                      {node});
  return row ? std::optional(row->number()) : std::nullopt;
}

void renew_lease(Database& db, NodeId node, const NodeReport& report) {
  db.execute(
      R"(UPDATE nodes SET lease_until = $2, state = $3, content = $4, sessions = $5,
                  links = $6, load = $7, ticks = $8, frames = $9, bytes_sent = $10,
                  tick_us = $11, is_busy = $12
                WHERE id = $1)",
      {node, db.now_ms() + lease_term.count(), name_of(report.state), report.content,
       report.sessions, report.links, report.load, report.ticks, report.frames, report.bytes_sent,
       report.tick_us, report.is_busy});
}

void note_commit(Database& db, NodeId node, std::int64_t number) {
  db.execute("UPDATE nodes SET last_commit = $2 WHERE id = $1", {node, number});
}

void save_progress(Database& db, NodeId node, std::span<const RoomProgress> rooms) {
  capnp::MallocMessageBuilder message(rooms.size() * 3 + 8);
  auto list = message.initRoot<stored::NodeProgress>().initRooms(rooms.size());
  for (unsigned i = 0; i < rooms.size(); ++i) {
    list[i].setId(rooms[i].room);
    list[i].setTick(rooms[i].tick);
    list[i].setLoad(rooms[i].load);
  }
  db.execute("UPDATE nodes SET progress = $2 WHERE id = $1", {node, room::pack(message)});
}

std::vector<RoomProgress> read_progress(Database& db, NodeId node) {
  auto row = db.first("SELECT progress FROM nodes WHERE id = $1", {node});
  const Bytes bytes = row ? row->bytes() : Bytes();
  if (bytes.empty()) return {};
  std::vector<RoomProgress> rooms;
  room::Unpacked message(bytes);
  for (const auto entry : message.root<stored::NodeProgress>().getRooms()) {
    rooms.push_back({entry.getId(), entry.getTick(), entry.getLoad()});
  }
  return rooms;
}

bool bury_node(Transaction& tx, NodeId node, std::int64_t lapsed_by) {
  if (!tx.db.first(R"(UPDATE nodes SET state = 'dead'
                      WHERE id = $1 AND state <> 'dead' AND lease_until < $2 RETURNING id)",
                   {node, lapsed_by})) {
    return false;
  }
  orphan_rooms(tx, node, read_progress(tx.db, node));
  save_progress(tx.db, node, {});
  log_out_gateway(tx, node);
  return true;
}

}  // namespace troupe::store
