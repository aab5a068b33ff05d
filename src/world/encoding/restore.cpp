// Reading a checkpoint. Every number is checked, so that a damaged checkpoint is an exception and
// not a crash.

#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "world/encoding/avatar.hpp"
#include "world/encoding/checkpoint.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

namespace checked = room::checked;

StepTimer restored_step_timer(auto in) {
  return {checked::size(in.getStepDue()), checked::size(in.getStepRemainder())};
}

int restored_count(int count) {
  return checked::within(count, 0, content::limits::integer);
}

std::int32_t restored_remainder(const WorldImpl& world, std::int32_t remainder_us) {
  return checked::within(remainder_us, 0, world.tick_length.microseconds() - 1);
}

Fight restored_fight(stored::world::Fight::Reader in) {
  return {.since = checked::size(in.getSince()),
          .taunted_until = checked::size(in.getTauntedUntil()),
          .rests_until = checked::size(in.getRestsUntil()),
          .skills_cast = in.getSkillsCast(),
          .leash = restored_count(in.getLeash()),
          .is_provoked = in.getIsProvoked(),
          .has_hit = in.getHasHit(),
          .steps_lost = restored_count(in.getStepsLost()),
          .steps_taken = restored_count(in.getStepsTaken()),
          .distance = restored_count(in.getDistance()),
          .excused_detour_steps = restored_count(in.getExcusedDetourSteps()),
          .excused_slow_steps = restored_count(in.getExcusedSlowSteps()),
          .excused_until = checked::size(in.getExcusedUntil()),
          .distance_lost = checked::within(in.getDistanceLost(), 0, StepTimer::one_cell - 1)};
}

void restore_monster(const WorldImpl& world, CreatureImpl& monster,
                     stored::world::Monster::Reader in) {
  monster.row = &world.content->monsters.at(in.getRow());
  monster.is_summoned = in.getIsSummoned();
  MonsterAi& ai = monster.ai;
  ai.group = in.getGroup();
  ai.home = checked::cell(in.getHomeX(), in.getHomeY());
  ai.steps_from_home = checked::within(in.getStepsFromHome(), 0, content::limits::distance);
  ai.target = {in.getTarget(), in.getTargetLife()};
  ai.next_search_at = in.getNextSearchAt();
  ai.is_returning = in.getIsReturning();
  ai.blocked_steps = in.getBlockedSteps();
  ai.fight = restored_fight(in.getFight());
  for (const auto foe : in.getThreatTable()) {
    ai.threat_table.push_back(
        {ObjectId{foe.getPlayer()}, foe.getLife(), foe.getThreat(), foe.getDamage()});
  }
}

Figures restored_figures(stored::world::Figures::Reader in) {
  constexpr int max = content::limits::integer;
  Figures figures{.level = in.getLevel(),
                  .exp = in.getExp(),
                  .hp = checked::count(in.getHp()),
                  .attack = checked::within(in.getAttack(), -max, max),
                  .speed = checked::within(in.getSpeed(), 0, content::limits::speed),
                  .mana = restored_count(in.getMana()),
                  .mana_regen = checked::within(in.getManaRegen(), 0, max)};
  for (const combat::SkillId skill : in.getSkills()) figures.skills.push_back(skill);
  return figures;
}

void restore_fields(const WorldImpl& world, CreatureImpl& creature,
                    stored::world::Creature::Reader in) {
  creature.id = ObjectId{in.getId()};
  creature.name = room::as_string(in.getName());
  creature.display_name = room::as_string(in.getDisplayName());
  creature.exp = in.getExp();
  creature.cooldowns.gcd_until = checked::size(in.getGcdUntil());
  creature.cooldowns.gcd_remainder_us = restored_remainder(world, in.getGcdRemainderUs());
  creature.facing = checked::direction(in.getFacing());
  creature.state = State{checked::within(in.getState(), 0, 3)};
  creature.cell = checked::cell(in.getX(), in.getY());
  creature.hp = checked::count(in.getHp());
  creature.team = in.getTeam();
  creature.protected_until = checked::size(in.getProtectedUntil());
  creature.in_combat_until = checked::size(in.getInCombatUntil());
  creature.life = in.getLife();
  creature.step_timer = restored_step_timer(in);
  creature.queued_since = checked::size(in.getQueuedSince());
  creature.queued_at = checked::size(in.getQueuedAt());
  creature.mana = {checked::within(in.getMana(), 0, content::limits::integer),
                   checked::size(in.getManaAt())};
  creature.casts_pending = in.getCastsPending();
  creature.projectiles_flying = in.getProjectilesFlying();
  creature.heading = checked::direction(in.getHeading());
  creature.has_custom_figures = in.hasFigures();
  creature.chosen_skills = chosen_skills_of(in.getLoadout());
}

void restore_lists(const WorldImpl& world, CreatureImpl& creature,
                   stored::world::Creature::Reader in) {
  for (const auto buff : in.getBuffs()) {
    creature.buffs.active.push_back(
        {.row = &world.content->buffs.at(buff.getBuff()),
         .stacks = checked::within(buff.getStacks(), 0, content::limits::stacks),
         .source = ObjectId{buff.getSource()},
         .since = checked::size(buff.getSince()),
         .expiry = checked::size(buff.getExpiry()),
         .shield = checked::size(buff.getShield()),
         .phase_us = checked::size(buff.getPhaseUs()),
         .overrun_us =
             checked::within(buff.getOverrunUs(), 0, world.tick_length.microseconds() - 1)});
  }
  for (const auto cooldown : in.getCooldowns()) {
    creature.cooldowns.entries.push_back({cooldown.getSkill(), checked::size(cooldown.getReadyAt()),
                                          restored_remainder(world, cooldown.getRemainderUs())});
  }
  checked::require(in.getWaitingMoves().size() <= max_late_moves);
  for (const auto move : in.getWaitingMoves()) {
    creature.waiting_moves.push_back(
        {checked::direction(move.getDirection()), move.getIsLate(), move.getInput()});
  }
}

bool is_taken(const WorldImpl& world, Handle handle) {
  return world.creatures.has_slot(handle) && world.creatures[handle].handle != 0;
}

void restore_creature(WorldImpl& world, stored::world::Creature::Reader in) {
  checked::require(in.getHandle() != 0 && !is_taken(world, in.getHandle()) &&
                   world.handle_of(ObjectId{in.getId()}) == 0);
  CreatureImpl& creature = world.creatures.put(in.getHandle(), {});
  restore_fields(world, creature, in);
  if (!creature.is_player()) restore_monster(world, creature, in.getMonster());
  creature.figures =
      in.hasFigures() ? restored_figures(in.getFigures()) : base_figures_of(world, creature);
  restore_lists(world, creature, in);
  register_creature(world, creature);
  checked::require(creature.is_alive() == (creature.life != 0));
  checked::require(creature.is_alive()
                       ? world.occupancy.at(creature.cell) == 0
                       : creature.buffs.active.empty() && creature.waiting_moves.empty());
  if (creature.is_alive() && world.map().is_floor(creature.cell)) {
    world.occupancy.occupy(creature.cell, creature.handle);
  }
}

void restore_projectile(WorldImpl& world, stored::world::Projectile::Reader in) {
  checked::require(!world.projectiles.is_full());
  Projectile& projectile = world.projectiles.add(
      {.id = ObjectId{in.getId()},
       .facing = checked::direction(in.getFacing()),
       .cell = checked::cell(in.getX(), in.getY()),
       .advances_left = checked::within(in.getAdvancesLeft(), 1, content::limits::distance),
       .step_timer = restored_step_timer(in),
       .hit = {ObjectId{in.getOwner()}, &world.content->skills.at(in.getSkill()),
               checked::size(in.getDamage())}});
  world.flying.push_back(projectile.handle);
  if (!world.map().is_floor(projectile.cell)) end_projectile(world, projectile);
}

void restore_cast(WorldImpl& world, stored::world::Cast::Reader in) {
  PendingCast& cast =
      world.casts.emplace_back(PendingCast{.caster = {in.getCaster(), in.getCasterLife()},
                                           .target = {in.getTarget(), in.getTargetLife()},
                                           .skill = &world.content->skills.at(in.getSkill()),
                                           .lands_at = checked::size(in.getLandsAt())});
  if (in.getHasCell()) cast.cell = checked::cell(in.getX(), in.getY());
}

bool is_anyone_in_a_wall(WorldImpl& world) {
  bool found = false;
  world.for_each_creature([&](const CreatureImpl& creature) {
    const bool is_misplaced = creature.is_alive() ? !world.map().is_floor(creature.cell)
                                                  : !world.map().bounds().contains(creature.cell);
    const bool is_home_in_a_wall = !creature.is_player() && !world.map().is_floor(creature.ai.home);
    found = found || is_misplaced || is_home_in_a_wall;
  });
  return found;
}

void restore_corpses(WorldImpl& world, stored::world::World::Reader in) {
  std::vector<bool> is_listed(std::size_t{UINT16_MAX} + 1);
  for (const auto corpse : in.getCorpses()) {
    const Handle handle = corpse.getHandle();
    checked::require(is_taken(world, handle) && !world.creatures[handle].is_alive() &&
                     !is_listed[handle]);
    is_listed[handle] = true;
    world.corpses.push_back({handle, checked::size(corpse.getRespawnAt())});
  }
}

void restore_side_tables(WorldImpl& world, stored::world::World::Reader in) {
  for (const auto entry : in.getValues()) {
    world.values[entry.getHandle()] = room::as_value(entry.getValues());
  }
  for (const auto entry : in.getBaseFigures()) {
    world.base_figures[entry.getHandle()] = restored_figures(entry.getFigures());
  }
  for (const auto entry : in.getAccounts()) {
    AccountCopy& account = world.accounts[ObjectId{entry.getPlayer()}];
    account.data = room::as_value(entry.getData());
    account.balances = room::read_amounts(entry.getBalances());
    account.is_disconnected = entry.getIsDisconnected();
  }
}

}  // namespace

void restore(WorldImpl& world, stored::world::World::Reader in) {
  world.random.state = in.getRandom();
  world.monster_ids = {in.getLastMonsterSerial()};
  world.projectile_ids = {in.getLastProjectileSerial()};
  world.life_count = checked::within(in.getLifeCount(), 0, 1e18);
  world.monster_budget.resume_at = ObjectId{in.getResumeAt()};
  world.are_areas_waiting = in.getAreAreasWaiting();
  restore_side_tables(world, in);
  for (const auto creature : in.getCreatures()) restore_creature(world, creature);
  world.creatures.find_free();
  restore_corpses(world, in);
  for (const auto cast : in.getCasts()) restore_cast(world, cast);
  for (const auto projectile : in.getProjectiles()) restore_projectile(world, projectile);
  sweep_projectiles(world);
  // A later release may find more walls in the same map file.
  if (is_anyone_in_a_wall(world)) fit_creatures_to_map(world);
  world.events.clear();
}

}  // namespace troupe::world
