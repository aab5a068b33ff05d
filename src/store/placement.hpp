#pragma once

#include <deque>
#include <map>
#include <vector>

#include "store/model.hpp"

namespace troupe::store {

/// Chooses the node for a room, from the nodes' own reports. A choice can be stale: a room that is
/// given to a node that has just died is adopted like its others.
class Placement {
 public:
  /// Call it after each beat, with the nodes that are not dead and the current content's hash.
  void update(std::vector<Node> nodes, std::string content);

  /// For nodes that were marked dead since the last update.
  void remove(const std::vector<NodeId>& dead);

  /// Picks the node with the fewest players and rooms among those that can run `room`, or
  /// `preferred` if that can. Returns 0 if there is none.
  NodeId choose_owner(const Room& room, NodeId preferred = 0, NodeId excluded = 0);

  bool has_host_for(const Room& room) const;
  const std::vector<Node>& nodes() const { return nodes_; }
  bool is_busy(NodeId node) const;
  std::vector<NodeId> busy_nodes() const;

 private:
  bool can_host(const Node& node, const Room& room) const;
  std::int64_t weight_of(const Node& node) const;

  std::vector<Node> nodes_;
  std::string content_;

  /// What was placed on each node in each of the last beats, which its report may not show yet.
  std::deque<std::map<NodeId, std::int64_t>> recent_{1};
};

}  // namespace troupe::store
