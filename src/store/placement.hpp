#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/model.hpp"

namespace troupe::store {

/// Chooses the node for a room, from what the nodes last reported of themselves. A choice can be
/// out of date. That is safe: a room that is given to a node that has just died is taken over like
/// that node's other rooms.
class Placement {
 public:
  /// Who places rooms at the same time. Each knows only its own choices until the nodes report.
  enum class Placers : std::uint8_t { this_node, every_gateway };

  explicit Placement(Placers placers = Placers::this_node) : placers_(placers) {}

  /// Call it after each heartbeat, with the nodes that are not dead and the current content's hash.
  void update(std::vector<Node> nodes, std::string content);

  /// Leaves out nodes that were marked dead since the last update.
  void remove(const std::vector<NodeId>& dead);

  /// Picks the node with the fewest players and rooms among those that can run `room`, or
  /// `preferred` if that can. Returns 0 if there is none.
  NodeId choose_owner(const Room& room, NodeId preferred = 0, NodeId excluded = 0);

  bool has_host_for(const Room& room) const;
  const std::vector<Node>& nodes() const { return nodes_; }

  /// A busy node is overloaded, and takes no new players.
  bool is_busy(NodeId node) const;
  std::vector<NodeId> busy_nodes() const;

 private:
  bool can_host(const Node& node, const Room& room) const;

  Placers placers_;
  std::int64_t placer_count_ = 1;
  std::vector<Node> nodes_;
  std::string content_;

  /// Each node's players and rooms: what it reported before the current wave of placements, and
  /// what the wave has added.
  std::map<NodeId, std::int64_t> weights_;
  int heartbeats_in_wave_ = 0;
  int heartbeats_since_placement_ = 0;
};

}  // namespace troupe::store
