#include "actors/shard/balancer.hpp"

#include <algorithm>

namespace troupe::actors {
namespace {

// This is longer than the measured loads take to settle after a move.
constexpr std::chrono::seconds min_gap_duration{5};

constexpr std::int64_t min_load_gap = 200;
constexpr std::size_t max_moves_at_once = 128;

}  // namespace

Balancer::Plan Balancer::plan(store::NodeId self, std::span<const store::Node> nodes,
                              std::vector<store::RoomProgress> own_rooms, const MayMove& may_move,
                              Clock::time_point now) {
  const store::Node* lightest = nullptr;
  std::int64_t own = 0;
  std::int64_t heaviest = 0;
  std::int64_t total = 0;
  std::int64_t hosts = 0;
  for (const store::Node& node : nodes) {
    if (!node.takes_rooms()) continue;
    if (node.id == self) own = node.report.load;
    if (lightest == nullptr || node.report.load < lightest->report.load) lightest = &node;
    heaviest = std::max(heaviest, node.report.load);
    total += node.report.load;
    ++hosts;
  }
  const std::int64_t gap = lightest == nullptr ? 0 : own - lightest->report.load;
  if (gap < std::max(min_load_gap, own * 2 / 5)) balanced_at_ = now;
  if (now - balanced_at_ < min_gap_duration || own < heaviest) return {};
  balanced_at_ = now;

  // The budget is a little over half the gap, so that one of two equal rooms can go to an empty
  // node.
  std::int64_t budget = std::min(gap / 2, total / hosts - lightest->report.load) * 6 / 5;
  Plan plan{lightest->id};
  std::ranges::sort(own_rooms, std::greater(), &store::RoomProgress::load);
  for (const store::RoomProgress& room : own_rooms) {
    if (plan.rooms.size() == max_moves_at_once) break;
    if (room.load == 0 || room.load > budget || !may_move(room.room, *lightest)) continue;
    // Only the first room may use the part of the budget that is over half the gap.
    if (!plan.rooms.empty() && room.load > budget - gap / 10) continue;
    plan.rooms.push_back(room.room);
    budget -= room.load;
  }
  return plan;
}

}  // namespace troupe::actors
