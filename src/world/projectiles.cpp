// Launching projectiles and flying them, one cell at a time.

#include <algorithm>

#include "world/monsters.hpp"

namespace troupe::world {
namespace {

void fall_short(WorldImpl& world, Projectile& projectile) {
  record_miss(world, projectile.hit.by);
  end_projectile(world, projectile);
}

void advance_one_cell(WorldImpl& world, Projectile& projectile) {
  const SkillHit& hit = projectile.hit;
  const grid::Cell next = grid::neighbour(projectile.cell, projectile.facing);
  if (!world.map().is_floor(next)) return fall_short(world, projectile);

  CreatureImpl* met = world.standing_on(next);
  if (met != nullptr && met->id != hit.by && may_hit(world, hit.by, *hit.skill, *met)) {
    if (!met->is_player()) record_miss(world, hit.by);
    apply_hit(world, hit, *met);
    return end_projectile(world, projectile);
  }
  projectile.cell = next;
  world.emit({.kind = Event::Kind::fly, .who = projectile.handle, .other = hit.by, .cell = next});
  const std::int64_t per_tick = StepTimer::distance_per_tick(hit.skill->speed, world.tick_length);
  if (--projectile.advances_left == 0 || per_tick == 0) return fall_short(world, projectile);
  projectile.step_timer.step(world.tick, per_tick);
}

void advance(WorldImpl& world, Projectile& projectile) {
  while (projectile.advances_left > 0 && projectile.step_timer.is_due(world.tick)) {
    advance_one_cell(world, projectile);
  }
}

}  // namespace

bool launch(WorldImpl& world, CreatureImpl& owner, const SkillHit& hit) {
  const int advances = static_cast<int>(hit.skill->range + combat::tolerance);
  if (advances == 0) return true;
  if (world.projectiles.is_full()) return false;
  const ObjectId id = world.projectile_ids.allocate(ObjectType::projectile, [&](ObjectId taken) {
    return std::ranges::binary_search(world.flying_ids, taken);
  });
  Projectile& projectile = world.projectiles.add({.id = id,
                                                  .facing = owner.facing,
                                                  .cell = owner.cell,
                                                  .advances_left = advances,
                                                  .hit = hit});
  world.flying.push_back(projectile.handle);
  ++owner.projectiles_flying;
  world.emit({.kind = Event::Kind::launch,
              .who = owner.handle,
              .row = hit.skill->id,
              .amount = projectile.handle});
  // Monsters act after the projectiles have advanced, so an instant cast of theirs must advance
  // here.
  if (!owner.is_player() && hit.skill->cast == Duration{}) advance(world, projectile);
  return true;
}

void advance_projectiles(WorldImpl& world) {
  for (const Handle handle : world.flying) advance(world, world.projectiles[handle]);
}

void end_projectile(WorldImpl& world, Projectile& projectile) {
  projectile.advances_left = 0;
  world.projectiles.release(projectile.handle);
  // The count of an owner who left and came back has started again from 0.
  CreatureImpl* owner = world.find(projectile.hit.by);
  if (owner != nullptr && owner->projectiles_flying > 0) --owner->projectiles_flying;
  world.emit({.kind = Event::Kind::vanish, .who = projectile.handle});
}

void sweep_projectiles(WorldImpl& world) {
  std::erase_if(world.flying,
                [&](Handle handle) { return world.projectiles[handle].advances_left == 0; });
  world.projectiles.recycle();
  world.flying_ids.clear();
  for (const Handle handle : world.flying) world.flying_ids.push_back(world.projectiles[handle].id);
  if (!std::ranges::is_sorted(world.flying_ids)) std::ranges::sort(world.flying_ids);
}

}  // namespace troupe::world
