#include "store/placement.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace troupe::store {

// A report is some heartbeats old, and nobody knows which of the latest placements it includes.
// Acting on each one would correct the same gap several times. So during a wave of placements the
// reports are ignored, and the placements are counted instead.
void Placement::update(std::vector<Node> nodes, std::string content) {
  constexpr int heartbeats_until_reported = 6;
  constexpr int max_heartbeats_in_wave = 30;
  nodes_ = std::move(nodes);
  content_ = std::move(content);
  if (placers_ == Placers::every_gateway) {
    placer_count_ = std::max<std::int64_t>(1, std::ranges::count_if(nodes_, &Node::takes_clients));
  }

  heartbeats_since_placement_ =
      std::min(heartbeats_since_placement_ + 1, heartbeats_until_reported);
  if (heartbeats_since_placement_ == heartbeats_until_reported ||
      ++heartbeats_in_wave_ == max_heartbeats_in_wave) {
    heartbeats_in_wave_ = 0;
    weights_.clear();
  }
  for (const Node& node : nodes_)
    weights_.try_emplace(node.id, node.report.rooms + node.report.seats);
}

void Placement::remove(const std::vector<NodeId>& dead) {
  std::erase_if(nodes_, [&](const Node& node) { return std::ranges::count(dead, node.id) > 0; });
}

NodeId Placement::choose_owner(const Room& room, NodeId preferred, NodeId excluded) {
  const auto rank = [&](const Node& node) {
    return std::tuple(node.id != preferred, !node.is_healthy(), node.report.is_busy,
                      weights_.at(node.id));
  };
  const Node* best = nullptr;
  for (const Node& node : nodes_) {
    if (node.id == excluded || !can_host(node, room)) continue;
    if (best == nullptr || rank(node) < rank(*best)) best = &node;
  }
  if (best == nullptr) return 0;
  // All placers see the same reports, and so prefer the same node. If each alone filled that node
  // up to the others, it would get several times too much. So each assumes that the other placers
  // choose as it does.
  weights_.at(best->id) += placer_count_ * (1 + std::max(room.seats, 1));
  heartbeats_since_placement_ = 0;
  return best->id;
}

bool Placement::has_host_for(const Room& room) const {
  return std::ranges::any_of(nodes_, [&](const Node& node) { return can_host(node, room); });
}

bool Placement::is_busy(NodeId node) const {
  const auto found = std::ranges::find(nodes_, node, &Node::id);
  return found != nodes_.end() && found->report.is_busy;
}

std::vector<NodeId> Placement::busy_nodes() const {
  std::vector<NodeId> busy;
  for (const Node& node : nodes_) {
    if (node.report.is_busy) busy.push_back(node.id);
  }
  return busy;
}

// A room starts on the content that it had, and then switches to the current one.
bool Placement::can_host(const Node& node, const Room& room) const {
  return node.takes_rooms() && node.can_run(room.kind, room.state_version, room.content) &&
         node.can_run(room.kind, room.state_version, content_);
}

}  // namespace troupe::store
