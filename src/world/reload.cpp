// Switching a running world to new content.

#include <algorithm>
#include <map>
#include <utility>

#include "world/rules.hpp"

namespace troupe::world {
namespace {

using Groups = std::vector<content::MonsterGroup>;

// Groups have no ids. A group counts as the same one while its monster and its place are unchanged.
std::vector<int> identity_of(const content::MonsterGroup& group) {
  std::vector<int> identity{static_cast<int>(group.monster), group.spawn.cell.x,
                            group.spawn.cell.y};
  for (const grid::Area area : group.spawn.areas) {
    identity.insert(identity.end(), {area.min.x, area.min.y, area.max.x, area.max.y});
  }
  return identity;
}

// Assigns the monsters to the new groups and removes those that are left over. Returns how many
// monsters each new group lacks.
std::vector<int> regroup_monsters(WorldImpl& world, const content::Bundle& content,
                                  const Groups& groups) {
  std::vector<int> lacking;
  std::multimap<std::vector<int>, std::uint32_t> open;
  for (const content::MonsterGroup& group : groups) {
    if (group.count > 0) open.emplace(identity_of(group), lacking.size());
    lacking.push_back(group.count);
  }
  for (const Handle handle : std::vector(world.monsters)) {
    CreatureImpl& monster = world.creatures[handle];
    if (monster.ai.group >= world.layout().monsters.size()) {  // The game's own rules added it.
      if (!content.monsters.contains(monster.row->id)) remove(world, monster);
      continue;
    }
    const std::vector<int> identity = identity_of(world.layout().monsters.at(monster.ai.group));
    const auto group = open.lower_bound(identity);
    if (group == open.end() || group->first != identity) {
      remove(world, monster);
      continue;
    }
    monster.ai.group = group->second;
    if (--lacking[group->second] == 0) open.erase(group);
  }
  return lacking;
}

void rebind_creature(WorldImpl& world, CreatureImpl& creature, const Figures& old_base) {
  if (!creature.is_player()) creature.row = &world.content->monsters.at(creature.row->id);
  apply_base_figures(world, creature, old_base);
  const auto& rows = world.content->buffs;
  std::erase_if(creature.buffs.active,
                [&](const auto& buff) { return !rows.contains(buff.row->id); });
  for (combat::ActiveBuff& buff : creature.buffs.active) buff.bind(rows.at(buff.row->id));
}

void rebind_skills_in_flight(WorldImpl& world) {
  for (PendingCast& cast : world.casts) {
    cast.skill = row_of(world.content->skills, cast.skill->id);
    CreatureImpl* caster = world.find_alive(cast.caster);
    if (cast.skill == nullptr && caster != nullptr) --caster->casts_pending;
  }
  std::erase_if(world.casts, [](const PendingCast& cast) { return cast.skill == nullptr; });

  for (const Handle handle : world.flying) {
    Projectile& projectile = world.projectiles[handle];
    projectile.hit.skill = row_of(world.content->skills, projectile.hit.skill->id);
    if (projectile.hit.skill == nullptr || !world.map().is_floor(projectile.cell)) {
      end_projectile(world, projectile);
    }
  }
  sweep_projectiles(world);
}

// When the number of teams changes, all players are assigned again.
void assign_teams(WorldImpl& world) {
  for (const Handle handle : world.players) world.creatures[handle].team = 0;
  std::uint32_t assigned = 0;
  const int teams = world.layout().teams;
  if (teams == 0) return;
  for (const Handle handle : world.players) world.creatures[handle].team = 1 + assigned++ % teams;
}

}  // namespace

// The creatures that can stay where they are come first, so that none of them is displaced.
void fit_creatures_to_map(WorldImpl& world) {
  world.occupancy = grid::Occupancy(world.map());
  world.for_each_creature([&](const CreatureImpl& creature) {
    if (creature.is_alive() && world.map().is_floor(creature.cell)) {
      world.occupancy.occupy(creature.cell, creature.handle);
    }
  });
  world.for_each_creature([&](CreatureImpl& creature) {
    if (world.map().is_floor(creature.cell)) return;
    creature.cell = grid::clamp(creature.cell, world.map().bounds());
    if (!creature.is_alive()) return;
    const auto cell = world.occupancy.nearest_free(creature.cell);
    if (!cell) return mark_dead(world, creature);
    creature.cell = *cell;
    world.occupancy.occupy(*cell, creature.handle);
  });
  for (const Handle handle : world.monsters) {
    CreatureImpl& monster = world.creatures[handle];
    if (!world.map().is_floor(monster.ai.home)) {
      monster.ai.home = world.occupancy.nearest_free(monster.ai.home).value_or(monster.cell);
    }
  }
}

void switch_content(WorldImpl& world, content::SharedBundle content,
                    const content::Blueprint& blueprint) {
  const std::vector<int> lacking = regroup_monsters(world, *content, blueprint.world.monsters);
  std::map<Handle, Figures> old_base;
  world.for_each_creature([&](const CreatureImpl& creature) {
    if (creature.has_custom_figures) old_base[creature.handle] = base_figures_of(world, creature);
  });
  const bool has_other_teams = blueprint.world.teams != world.layout().teams;
  // This keeps the old rows alive until every pointer to them is replaced.
  const content::SharedBundle old = std::exchange(world.content, std::move(content));
  world.blueprint = &blueprint;
  world.for_each_creature([&](CreatureImpl& creature) {
    rebind_creature(world, creature,
                    creature.has_custom_figures ? old_base.at(creature.handle) : Figures{});
  });
  if (has_other_teams) assign_teams(world);
  rebind_skills_in_flight(world);
  fit_creatures_to_map(world);
  world.creatures.recycle();
  for (std::uint32_t group = 0; group < lacking.size(); ++group) {
    add_monsters(world, group, lacking[group]);
  }
  clear_tick_data(world);
  world.was_reloaded = true;
}

}  // namespace troupe::world
