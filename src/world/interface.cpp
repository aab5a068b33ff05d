// The functions of troupe/world.hpp that need the engine's own types. Each one checks what an
// extension could get wrong, and calls the rule of the same name in rules.hpp.

#include <utility>

#include "troupe/reason.hpp"
#include "troupe/world.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

// These return null for a creature that has left the room, or that is of the other sort.
CreatureImpl* in_room(World& world, const Creature& creature) {
  return impl(world).find(creature.id);
}

CreatureImpl* player_in_room(World& world, const Creature& creature) {
  return creature.is_player() ? in_room(world, creature) : nullptr;
}

CreatureImpl* monster_in_room(World& world, const Creature& creature) {
  return creature.is_player() ? nullptr : in_room(world, creature);
}

// Returns null unless the creature is alive and the cell is free.
CreatureImpl* if_it_can_move(World& world, const Creature& creature, grid::Cell to) {
  CreatureImpl* found = in_room(world, creature);
  return found != nullptr && found->is_alive() && world.occupancy.is_free(to) ? found : nullptr;
}

}  // namespace

World::World(content::SharedBundle bundle, const content::Blueprint& row, TickLength length,
             std::uint64_t seed)
    : content(std::move(bundle)),
      blueprint(&row),
      tick_length(length),
      tick_ms(length.ms),
      random{seed},
      occupancy(*row.map) {}

Creature* World::find(ObjectId id) {
  return impl(*this).find(id);
}

const Creature* World::find(ObjectId id) const {
  return impl(*this).find(id);
}

Creature* World::at(Handle handle) {
  return impl(*this).is_in_use(handle) ? impl(*this).at(handle) : nullptr;
}

const Creature* World::at(Handle handle) const {
  return impl(*this).is_in_use(handle) ? impl(*this).at(handle) : nullptr;
}

Creature* World::standing_on(grid::Cell cell) {
  return impl(*this).standing_on(cell);
}

const Creature* World::standing_on(grid::Cell cell) const {
  return impl(*this).at(occupancy.at(cell));
}

double World::mana_of(const Creature& creature) const {
  const CreatureImpl* found = impl(*this).find(creature.id);
  return found != nullptr ? impl(*this).mana_of(*found) : 0;
}

void hurt(World& world, Creature& creature, std::int64_t damage, ObjectId by) {
  if (CreatureImpl* found = in_room(world, creature)) hurt(impl(world), *found, damage, by);
}

void heal(World& world, Creature& creature, std::int64_t healing, ObjectId by) {
  if (CreatureImpl* found = in_room(world, creature)) heal(impl(world), *found, healing, by);
}

void add_mana(World& world, Creature& creature, double amount) {
  if (CreatureImpl* found = in_room(world, creature)) add_mana(impl(world), *found, amount);
}

bool add_buff(World& world, Creature& creature, const combat::Buff& buff, ObjectId by) {
  CreatureImpl* found = in_room(world, creature);
  return found != nullptr && add_buff(impl(world), *found, buff, by);
}

bool remove_buff(World& world, Creature& creature, combat::BuffId buff) {
  CreatureImpl* found = in_room(world, creature);
  return found != nullptr && remove_buff(impl(world), *found, buff);
}

bool revive(World& world, const Creature& creature) {
  const CreatureImpl* found = in_room(world, creature);
  return found != nullptr && revive(impl(world), *found);
}

void turn(World& world, Creature& creature, grid::Direction facing) {
  if (CreatureImpl* found = in_room(world, creature)) turn(impl(world), *found, facing);
}

void step(World& world, Creature& creature, grid::Direction direction) {
  CreatureImpl* found = if_it_can_move(world, creature, grid::neighbour(creature.cell, direction));
  if (found != nullptr) step(impl(world), *found, direction);
}

bool try_step(World& world, Creature& creature, grid::Direction direction) {
  CreatureImpl* found = in_room(world, creature);
  return found != nullptr && try_step(impl(world), *found, direction);
}

void place(World& world, Creature& creature, grid::Cell cell) {
  CreatureImpl* found = if_it_can_move(world, creature, cell);
  if (found != nullptr) place(impl(world), *found, cell);
}

void request_cast(World& world, Creature& caster, CastRequest request) {
  CreatureImpl* found = in_room(world, caster);
  if (found != nullptr) request_cast(impl(world), *found, request);
}

const char* try_cast(World& world, Creature& caster, CastRequest request) {
  CreatureImpl* found = in_room(world, caster);
  return found != nullptr ? try_cast(impl(world), *found, request) : reason::not_in_room;
}

bool may_hit(const World& world, ObjectId by, const combat::Skill& skill, const Creature& victim) {
  const CreatureImpl* found = impl(world).find(victim.id);
  return found != nullptr && may_hit(impl(world), by, skill, *found);
}

std::vector<Handle> creatures_near(const World& world, grid::Cell centre, double radius) {
  return creatures_near(impl(world), centre, radius);
}

Creature* add_monster(World& world, const content::Monster& row, grid::Cell cell) {
  return world.occupancy.is_free(cell) ? add_monster(impl(world), row, cell) : nullptr;
}

void remove(World& world, Creature& monster) {
  CreatureImpl* found = monster_in_room(world, monster);
  if (found != nullptr) remove(impl(world), *found);
}

std::span<const ThreatEntry> foes_of(const World& world, const Creature& monster) {
  const CreatureImpl* found = impl(world).find(monster.id);
  return found != nullptr ? foes_of(impl(world), *found) : std::span<const ThreatEntry>();
}

void provoke(World& world, Creature& monster, ObjectId attacker) {
  if (CreatureImpl* found = monster_in_room(world, monster)) provoke(impl(world), *found, attacker);
}

void reset(World& world, Creature& monster) {
  if (CreatureImpl* found = monster_in_room(world, monster)) reset(impl(world), *found);
}

void set_team(World& world, Creature& player, std::uint8_t team) {
  if (CreatureImpl* found = player_in_room(world, player)) set_team(impl(world), *found, team);
}

bool is_in_combat(const World& world, const Creature& player) {
  const CreatureImpl* found = impl(world).find(player.id);
  return found != nullptr && is_in_combat(impl(world), *found);
}

void set_figures(World& world, Creature& creature, Figures figures) {
  CreatureImpl* found = in_room(world, creature);
  if (found != nullptr) set_figures(impl(world), *found, std::move(figures));
}

void update_figures(World& world, Creature& player) {
  if (CreatureImpl* found = player_in_room(world, player)) update_figures(impl(world), *found);
}

void set_values(World& world, const Creature& creature, Value values) {
  const CreatureImpl* found = in_room(world, creature);
  if (found != nullptr) set_values(impl(world), *found, std::move(values));
}

const Value& values_of(const World& world, const Creature& creature) {
  static const Value none;
  const CreatureImpl* found = impl(world).find(creature.id);
  return found != nullptr ? values_of(impl(world), *found) : none;
}

}  // namespace troupe::world
