#include <algorithm>
#include <map>
#include <utility>

#include "world/rules.hpp"

namespace troupe::world {
namespace {

using Groups = std::vector<content::MonsterGroup>;

// Groups have no ids. One stays the same while its monster and its place do.
std::vector<int> identity_of(const content::MonsterGroup& group) {
  std::vector<int> identity{static_cast<int>(group.monster), group.spawn.cell.x,
                            group.spawn.cell.y};
  for (const grid::Area area : group.spawn.areas) {
    identity.insert(identity.end(), {area.min.x, area.min.y, area.max.x, area.max.y});
  }
  return identity;
}

// Moves monsters to the new groups and removes those left over. Returns how many each group lacks.
std::vector<int> regroup_monsters(World& world, const content::Bundle& content,
                                  const Groups& groups) {
  std::vector<int> lacking;
  std::multimap<std::vector<int>, std::uint32_t> open;
  for (const content::MonsterGroup& group : groups) {
    if (group.count > 0) open.emplace(identity_of(group), lacking.size());
    lacking.push_back(group.count);
  }
  for (const Handle handle : std::vector(world.monsters)) {
    Creature& monster = world.creatures[handle];
    if (monster.mind.group >= world.layout().monsters.size()) {  // An extension added it.
      if (!content.monsters.contains(monster.mind.row->id)) remove(world, monster);
      continue;
    }
    const std::vector<int> identity = identity_of(world.layout().monsters.at(monster.mind.group));
    const auto group = open.lower_bound(identity);
    if (group == open.end() || group->first != identity) {
      remove(world, monster);
      continue;
    }
    monster.mind.group = group->second;
    if (--lacking[group->second] == 0) open.erase(group);
  }
  return lacking;
}

void rebind_creature(World& world, Creature& creature, const Figures& old_plain) {
  if (!creature.is_player()) creature.mind.row = &world.content->monsters.at(creature.mind.row->id);
  refresh_figures(world, creature, old_plain);
  const auto& rows = world.content->buffs;
  std::erase_if(creature.buffs.active,
                [&](const auto& buff) { return !rows.contains(buff.row->id); });
  for (combat::ActiveBuff& buff : creature.buffs.active) buff.bind(rows.at(buff.row->id));
}

void rebind_skills_in_flight(World& world) {
  for (PendingCast& cast : world.casts) {
    cast.skill = row_of(world.content->skills, cast.skill->id);
    Creature* caster = world.living(cast.caster);
    if (cast.skill == nullptr && caster != nullptr) --caster->casts_pending;
  }
  std::erase_if(world.casts, [](const PendingCast& cast) { return cast.skill == nullptr; });

  for (const Handle handle : world.flying) {
    Projectile& projectile = world.projectiles[handle];
    projectile.blow.skill = row_of(world.content->skills, projectile.blow.skill->id);
    if (projectile.blow.skill == nullptr || !world.map().is_floor(projectile.cell)) {
      end_projectile(world, projectile);
    }
  }
  sweep_projectiles(world);
}

// A room with another number of teams deals its players anew.
void deal_teams(World& world) {
  for (const Handle handle : world.players) world.creatures[handle].team = 0;
  std::uint32_t dealt = 0;
  const int teams = world.layout().teams;
  if (teams == 0) return;
  for (const Handle handle : world.players) world.creatures[handle].team = 1 + dealt++ % teams;
}

}  // namespace

// Those who can stay where they are come first, so that nobody is pushed off good ground.
void stand_on_map(World& world) {
  world.occupancy = grid::Occupancy(world.map());
  world.for_each_creature([&](const Creature& creature) {
    if (creature.is_alive() && world.map().is_floor(creature.cell)) {
      world.occupancy.occupy(creature.cell, creature.handle);
    }
  });
  world.for_each_creature([&](Creature& creature) {
    if (world.map().is_floor(creature.cell)) return;
    creature.cell = grid::clamp(creature.cell, world.map().bounds());
    if (!creature.is_alive()) return;
    const auto cell = world.occupancy.nearest_free(creature.cell);
    if (!cell) return lay_to_rest(world, creature);
    creature.cell = *cell;
    world.occupancy.occupy(*cell, creature.handle);
  });
  for (const Handle handle : world.monsters) {
    Creature& monster = world.creatures[handle];
    if (!world.map().is_floor(monster.mind.home)) {
      monster.mind.home = world.occupancy.nearest_free(monster.mind.home).value_or(monster.cell);
    }
  }
}

void switch_content(World& world, content::SharedBundle content,
                    const content::Blueprint& blueprint) {
  const std::vector<int> lacking = regroup_monsters(world, *content, blueprint.world.monsters);
  std::map<Handle, Figures> old_plain;
  world.for_each_creature([&](const Creature& creature) {
    if (creature.has_own_figures) old_plain[creature.handle] = plain_figures(world, creature);
  });
  const bool has_other_teams = blueprint.world.teams != world.layout().teams;
  // The old rows are read until each pointer to them is replaced.
  const content::SharedBundle old = std::exchange(world.content, std::move(content));
  world.blueprint = &blueprint;
  world.for_each_creature([&](Creature& creature) {
    rebind_creature(world, creature,
                    creature.has_own_figures ? old_plain.at(creature.handle) : Figures{});
  });
  if (has_other_teams) deal_teams(world);
  rebind_skills_in_flight(world);
  stand_on_map(world);
  world.creatures.recycle();
  for (std::uint32_t group = 0; group < lacking.size(); ++group) {
    add_monsters(world, group, lacking[group]);
  }
  forget_last_tick(world);
  world.was_reloaded = true;
}

}  // namespace troupe::world
