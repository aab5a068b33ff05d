#include "world/rules.hpp"

namespace troupe::world {

void begin_tick(World& world, Tick tick) {
  world.tick = tick;
  world.events.clear();
  pay_buffs(world);
  take_waiting_moves(world);
}

void end_tick(World& world) {
  land_due_casts(world);
  advance_projectiles(world);
  run_monsters(world);
  respawn_due(world);

  sweep_projectiles(world);
  world.creatures.recycle();
}

}  // namespace troupe::world
