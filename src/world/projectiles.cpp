#include <algorithm>

#include "world/monsters.hpp"

namespace troupe::world {
namespace {

void fall_short(World& world, Projectile& projectile) {
  note_miss(world, projectile.blow.by);
  end_projectile(world, projectile);
}

void advance_one_cell(World& world, Projectile& projectile) {
  const Blow& blow = projectile.blow;
  const grid::Cell next = grid::neighbour(projectile.cell, projectile.facing);
  if (!world.map().is_floor(next)) return fall_short(world, projectile);

  Creature* met = world.standing_on(next);
  if (met != nullptr && met->id != blow.by && may_hit(world, blow.by, *blow.skill, *met)) {
    if (!met->is_player()) note_miss(world, blow.by);
    strike(world, blow, *met);
    return end_projectile(world, projectile);
  }
  projectile.cell = next;
  world.announce(
      {.kind = Event::Kind::fly, .who = projectile.handle, .other = blow.by, .cell = next});
  const std::int64_t stride = Pace::stride(blow.skill->speed, world.tick_length);
  if (--projectile.advances_left == 0 || stride == 0) return fall_short(world, projectile);
  projectile.pace.step(world.tick, stride);
}

void advance(World& world, Projectile& projectile) {
  while (projectile.advances_left > 0 && projectile.pace.is_due(world.tick)) {
    advance_one_cell(world, projectile);
  }
}

}  // namespace

bool launch(World& world, Creature& owner, const Blow& blow) {
  const int advances = static_cast<int>(blow.skill->range + combat::tolerance);
  if (advances == 0) return true;
  if (world.projectiles.is_full()) return false;
  const ObjectId id = world.projectile_ids.allocate(ObjectType::projectile, [&](ObjectId taken) {
    return std::ranges::binary_search(world.flying_ids, taken);
  });
  Projectile& projectile = world.projectiles.add({.id = id,
                                                  .facing = owner.facing,
                                                  .cell = owner.cell,
                                                  .advances_left = advances,
                                                  .blow = blow});
  world.flying.push_back(projectile.handle);
  ++owner.projectiles_flying;
  world.announce({.kind = Event::Kind::launch,
                  .who = owner.handle,
                  .row = blow.skill->id,
                  .amount = projectile.handle});
  // A monster's instant cast comes after the projectiles' turn, yet advances in this tick.
  if (!owner.is_player() && blow.skill->cast == Duration{}) advance(world, projectile);
  return true;
}

void advance_projectiles(World& world) {
  for (const Handle handle : world.flying) advance(world, world.projectiles[handle]);
}

void end_projectile(World& world, Projectile& projectile) {
  projectile.advances_left = 0;
  world.projectiles.release(projectile.handle);
  // An owner who left and came back starts counting anew.
  Creature* owner = world.find(projectile.blow.by);
  if (owner != nullptr && owner->projectiles_flying > 0) --owner->projectiles_flying;
  world.announce({.kind = Event::Kind::vanish, .who = projectile.handle});
}

void sweep_projectiles(World& world) {
  std::erase_if(world.flying,
                [&](Handle handle) { return world.projectiles[handle].advances_left == 0; });
  world.projectiles.recycle();
  world.flying_ids.clear();
  for (const Handle handle : world.flying) world.flying_ids.push_back(world.projectiles[handle].id);
  if (!std::ranges::is_sorted(world.flying_ids)) std::ranges::sort(world.flying_ids);
}

}  // namespace troupe::world
