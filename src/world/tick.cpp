#include "world/extension.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

bool has_hook(const Event& event) {
  using Kind = Event::Kind;
  return event.kind == Kind::die || event.kind == Kind::effect || event.kind == Kind::damage ||
         event.kind == Kind::drain;
}

void tell(World& world, Extension& extension, const Event& event) {
  Creature& creature = world.creatures[event.who];
  if (world.handle_of(creature.id) != event.who) return;
  if (event.kind == Event::Kind::die) {
    extension.on_death(world, creature, event.other);
  } else if (event.kind == Event::Kind::effect) {
    extension.on_effect(world, world.content->skills.at(event.row), event.other, creature);
  } else {
    extension.on_damaged(world, creature, event.other, event.amount);
  }
}

// These hooks wait until the rules hold no references, so that they may change anything.
void tell_extensions(World& world) {
  while (world.events_heard < world.events.size()) {
    const Event event = world.events[world.events_heard++];
    if (!has_hook(event)) continue;
    for (Extension* extension : world.extensions) tell(world, *extension, event);
  }
}

void run_extensions(World& world, void (Extension::*phase)(World&)) {
  for (Extension* extension : world.extensions) {
    tell_extensions(world);
    (extension->*phase)(world);
    tell_extensions(world);
  }
}

}  // namespace

void forget_last_tick(World& world) {
  world.events.clear();
  world.events_heard = 0;
  world.payouts.clear();
  world.extra_hp.clear();
  world.last_foes.clear();
  world.effort.spent = 0;
}

void begin_tick(World& world, Tick tick) {
  world.tick = tick;
  if (!world.was_reloaded) forget_last_tick(world);
  pay_buffs(world);
  take_waiting_moves(world);
  run_extensions(world, &Extension::begin_tick);
  if (!std::exchange(world.was_reloaded, false)) return;
  for (const Handle handle : world.players) reconsider_figures(world, world.creatures[handle]);
}

void end_tick(World& world) {
  land_due_casts(world);
  advance_projectiles(world);
  run_monsters(world);
  run_extensions(world, &Extension::end_tick);
  note_healings(world);
  respawn_due(world);

  sweep_projectiles(world);
  world.creatures.recycle();
}

}  // namespace troupe::world
