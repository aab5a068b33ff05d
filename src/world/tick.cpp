// The order of a world's tick, and when the extensions' hooks run in it.

#include <utility>

#include "world/monsters.hpp"

namespace troupe::world {
namespace {

bool has_hook(const Event& event) {
  using Kind = Event::Kind;
  return event.kind == Kind::die || event.kind == Kind::effect || event.kind == Kind::damage ||
         event.kind == Kind::buff_damage;
}

void dispatch_event(WorldImpl& world, Extension& extension, const Event& event) {
  CreatureImpl& creature = world.creatures[event.who];
  if (!world.is_in_use(event.who)) return;
  if (event.kind == Event::Kind::die) {
    extension.on_death(world, creature, event.other);
  } else if (event.kind == Event::Kind::effect) {
    extension.on_effect(world, world.content->skills.at(event.row), event.other, creature);
  } else {
    extension.on_damaged(world, creature, event.other, event.amount);
  }
}

// Calls the hooks for the events so far. They run here and not when the event happens, because no
// rule holds a reference to a creature now, so they may add and remove creatures.
void dispatch_events(WorldImpl& world) {
  while (world.events_dispatched < world.events.size()) {
    const Event event = world.events[world.events_dispatched++];
    if (!has_hook(event)) continue;
    for (Extension* extension : world.extensions) dispatch_event(world, *extension, event);
  }
}

void run_extensions(WorldImpl& world, void (Extension::*phase)(World&)) {
  for (Extension* extension : world.extensions) {
    dispatch_events(world);
    (extension->*phase)(world);
    dispatch_events(world);
  }
}

}  // namespace

void clear_tick_data(WorldImpl& world) {
  world.events.clear();
  world.events_dispatched = 0;
  world.payouts.clear();
  world.extra_hp.clear();
  world.threat_at_death.clear();
  world.monster_budget.spent = 0;
}

void begin_tick(WorldImpl& world, Tick tick) {
  world.tick = tick;
  if (!world.was_reloaded) clear_tick_data(world);
  tick_buffs(world);
  take_waiting_moves(world);
  run_extensions(world, &Extension::begin_tick);
  if (!std::exchange(world.was_reloaded, false)) return;
  for (const Handle handle : world.players) recompute_figures(world, world.creatures[handle]);
}

void end_tick(WorldImpl& world) {
  land_due_casts(world);
  advance_projectiles(world);
  run_monsters(world);
  run_extensions(world, &Extension::end_tick);
  record_healings(world);
  respawn_due(world);

  sweep_projectiles(world);
  world.creatures.recycle();
}

}  // namespace troupe::world
