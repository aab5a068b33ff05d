// Who gets what when a monster dies.

#include <algorithm>
#include <numeric>
#include <utility>

#include "world/monsters.hpp"

namespace troupe::world {
namespace {

// The players who get a share, each with its weight in `damage`. A tie goes to whoever joined the
// fight first.
std::vector<ThreatEntry> earners_of(WorldImpl& world, const CreatureImpl& monster,
                                    ObjectId killer) {
  const content::RewardSharing share = monster.row->share;
  if (share == content::RewardSharing::last_hit) return {{.player = killer, .damage = 1}};
  std::vector<ThreatEntry> earners = monster.ai.threat_table;
  std::erase_if(earners, [](const ThreatEntry& foe) { return foe.damage == 0; });
  if (share == content::RewardSharing::damage) return earners;
  std::erase_if(earners, [&](const ThreatEntry& foe) { return world.find(foe.player) == nullptr; });
  if (earners.empty()) return {};
  return {*std::ranges::max_element(earners, {}, &ThreatEntry::damage)};
}

// Each part is rounded down, and what is left goes to the largest fractions, so the parts add up to
// `amount`.
std::vector<std::int64_t> split_by_damage(std::int64_t amount,
                                          const std::vector<ThreatEntry>& earners) {
  std::int64_t total = 0;
  for (const ThreatEntry& foe : earners) total += foe.damage;
  std::vector<std::int64_t> parts;
  parts.reserve(earners.size());
  for (const ThreatEntry& foe : earners) parts.push_back(amount * foe.damage / total);

  std::vector<std::size_t> order(earners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::pair(-(amount * earners[i].damage % total), i);
  });
  const std::int64_t left = amount - std::reduce(parts.begin(), parts.end());
  for (std::int64_t i = 0; i < left; ++i) ++parts[order[i]];
  return parts;
}

bool drops(WorldImpl& world, const content::Monster& row, std::size_t reward) {
  constexpr std::uint32_t certain = content::Monster::full_chance;
  return reward >= row.chances.size() || row.chances[reward] == certain ||
         world.random.below(certain) < row.chances[reward];
}

std::vector<room::Reward> payouts_by_content(WorldImpl& world, const CreatureImpl& monster,
                                             ObjectId killer) {
  const content::Monster& row = *monster.row;
  if (row.rewards.empty()) return {};
  const std::vector<ThreatEntry> earners = earners_of(world, monster, killer);
  if (earners.empty()) return {};

  std::vector<room::Reward> payouts(earners.size());
  for (std::size_t reward = 0; reward < row.rewards.size(); ++reward) {
    if (!drops(world, row, reward)) continue;
    const std::vector<std::int64_t> parts = split_by_damage(row.rewards[reward].amount, earners);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      payouts[i].player = earners[i].player;
      if (parts[i] > 0) payouts[i].items.push_back({row.rewards[reward].name, parts[i]});
    }
  }
  return payouts;
}

}  // namespace

void share_rewards(WorldImpl& world, const CreatureImpl& monster, ObjectId killer) {
  std::vector<room::Reward> payouts = payouts_by_content(world, monster, killer);
  const auto cannot_be_paid = [&](const room::Reward& payout) {
    return payout.items.empty() || type_of(payout.player) != ObjectType::player ||
           world.handle_of(payout.player) == 0;
  };
  std::erase_if(payouts, cannot_be_paid);
  for (Extension* extension : world.extensions) {
    extension->on_rewards(world, world.random, monster, killer, payouts);
    std::erase_if(payouts, cannot_be_paid);
  }
  for (room::Reward& payout : payouts) {
    world.emit({.kind = Event::Kind::reward,
                .who = world.handle_of(payout.player),
                .row = monster.row->id,
                .amount = std::ssize(world.payouts)});
    world.payouts.push_back(std::move(payout.items));
  }
}

}  // namespace troupe::world
