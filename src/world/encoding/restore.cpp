#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "troupe/simulation.hpp"
#include "world/encoding/checkpoint.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

namespace checked = room::checked;

Pace restored_pace(auto in) {
  return {checked::size(in.getPaceDue()), checked::size(in.getPaceRemainder())};
}

int restored_count(int count) {
  return checked::within(count, 0, content::limits::integer);
}

std::int32_t restored_remainder(const World& world, std::int32_t remainder_us) {
  return checked::within(remainder_us, 0, world.tick_length.microseconds() - 1);
}

Fight restored_fight(stored::world::Fight::Reader in) {
  return {.since = checked::size(in.getSince()),
          .taunted_until = checked::size(in.getTauntedUntil()),
          .rests_until = checked::size(in.getRestsUntil()),
          .skills_cast = in.getSkillsCast(),
          .leash = restored_count(in.getLeash()),
          .steps_lost = restored_count(in.getStepsLost()),
          .steps_taken = restored_count(in.getStepsTaken()),
          .distance = restored_count(in.getDistance()),
          .is_provoked = in.getIsProvoked(),
          .has_struck = in.getHasStruck(),
          .steps_round = restored_count(in.getStepsRound()),
          .steps_hindered = restored_count(in.getStepsHindered()),
          .excused_until = checked::size(in.getExcusedUntil()),
          .way_lost = checked::within(in.getWayLost(), 0, Pace::cell - 1)};
}

Mind restored_mind(const World& world, stored::world::Mind::Reader in) {
  Mind mind{.row = &world.content->monsters.at(in.getRow()),
            .group = in.getGroup(),
            .home = checked::cell(in.getHomeX(), in.getHomeY()),
            .strayed = checked::within(in.getStrayed(), 0, content::limits::distance),
            .target = {in.getTarget(), in.getTargetLife()},
            .next_look = in.getNextLook(),
            .is_returning = in.getIsReturning(),
            .is_summoned = in.getIsSummoned(),
            .paces_barred = in.getPacesBarred(),
            .fight = restored_fight(in.getFight())};
  for (const auto foe : in.getFoes()) {
    mind.foes.push_back(
        {ObjectId{foe.getPlayer()}, foe.getLife(), foe.getThreat(), foe.getDamage()});
  }
  return mind;
}

Figures restored_figures(stored::world::Figures::Reader in) {
  constexpr int most = content::limits::integer;
  Figures figures{.level = in.getLevel(),
                  .exp = in.getExp(),
                  .hp = checked::hp(in.getHp()),
                  .attack = checked::within(in.getAttack(), -most, most),
                  .speed = checked::within(in.getSpeed(), 0, content::limits::speed),
                  .mana = restored_count(in.getMana()),
                  .mana_regen = checked::within(in.getManaRegen(), 0, most)};
  for (const combat::SkillId skill : in.getSkills()) figures.skills.push_back(skill);
  return figures;
}

void restore_lists(const World& world, Creature& creature, stored::world::Creature::Reader in) {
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
  checked::require(in.getWaiting().size() <= max_late_moves);
  for (const auto move : in.getWaiting()) {
    creature.waiting.push_back(
        {checked::direction(move.getDirection()), move.getIsLate(), move.getInput()});
  }
}

bool is_taken(const World& world, Handle handle) {
  return world.creatures.has_slot(handle) && world.creatures[handle].handle != 0;
}

void restore_creature(World& world, stored::world::Creature::Reader in) {
  checked::require(in.getHandle() != 0 && !is_taken(world, in.getHandle()) &&
                   world.handle_of(ObjectId{in.getId()}) == 0);
  Creature& creature = world.creatures.put(
      in.getHandle(),
      {.id = ObjectId{in.getId()},
       .facing = checked::direction(in.getFacing()),
       .state = State{checked::within(in.getState(), 0, 3)},
       .cell = checked::cell(in.getX(), in.getY()),
       .hp = checked::hp(in.getHp()),
       .life = in.getLife(),
       .protected_until = checked::size(in.getProtectedUntil()),
       .in_combat_until = checked::size(in.getInCombatUntil()),
       .queued_since = checked::size(in.getQueuedSince()),
       .queued_at = checked::size(in.getQueuedAt()),
       .pace = restored_pace(in),
       .cooldowns = {.gcd_until = checked::size(in.getGcdUntil()),
                     .gcd_remainder_us = restored_remainder(world, in.getGcdRemainderUs())},
       .mana = {checked::within(in.getMana(), 0, content::limits::integer),
                checked::size(in.getManaAt())},
       .casts_pending = in.getCastsPending(),
       .projectiles_flying = in.getProjectilesFlying(),
       .team = in.getTeam(),
       .heading = checked::direction(in.getHeading()),
       .has_own_figures = in.hasFigures(),
       .exp = in.getExp(),
       .chosen_skills = room::read_loadout(in.getLoadout()).skills,
       .name = room::as_string(in.getName())});
  creature.display_name = room::as_string(in.getDisplayName());
  if (!creature.is_player()) creature.mind = restored_mind(world, in.getMind());
  creature.figures =
      in.hasFigures() ? restored_figures(in.getFigures()) : plain_figures(world, creature);
  restore_lists(world, creature, in);
  enlist(world, creature);
  checked::require(creature.is_alive() == (creature.state != State::dead));
  checked::require(creature.is_alive() ? world.occupancy.at(creature.cell) == 0
                                       : creature.buffs.active.empty() && creature.waiting.empty());
  if (creature.is_alive() && world.map().is_floor(creature.cell)) {
    world.occupancy.occupy(creature.cell, creature.handle);
  }
}

void restore_projectile(World& world, stored::world::Projectile::Reader in) {
  checked::require(!world.projectiles.is_full());
  Projectile& projectile = world.projectiles.add(
      {.id = ObjectId{in.getId()},
       .facing = checked::direction(in.getFacing()),
       .cell = checked::cell(in.getX(), in.getY()),
       .advances_left = checked::within(in.getAdvancesLeft(), 1, content::limits::distance),
       .pace = restored_pace(in),
       .blow = {ObjectId{in.getOwner()}, &world.content->skills.at(in.getSkill()),
                checked::size(in.getDamage())}});
  world.flying.push_back(projectile.handle);
  if (!world.map().is_floor(projectile.cell)) end_projectile(world, projectile);
}

void restore_cast(World& world, stored::world::Cast::Reader in) {
  PendingCast& cast =
      world.casts.emplace_back(PendingCast{.caster = {in.getCaster(), in.getCasterLife()},
                                           .target = {in.getTarget(), in.getTargetLife()},
                                           .skill = &world.content->skills.at(in.getSkill()),
                                           .lands_at = checked::size(in.getLandsAt())});
  if (in.getHasCell()) cast.cell = checked::cell(in.getX(), in.getY());
}

bool is_anyone_in_a_wall(World& world) {
  bool found = false;
  world.for_each_creature([&](const Creature& creature) {
    const bool is_misplaced = creature.is_alive() ? !world.map().is_floor(creature.cell)
                                                  : !world.map().bounds().contains(creature.cell);
    const bool is_homeless = !creature.is_player() && !world.map().is_floor(creature.mind.home);
    found = found || is_misplaced || is_homeless;
  });
  return found;
}

void restore_corpses(World& world, stored::world::World::Reader in) {
  std::vector<bool> is_listed(std::size_t{UINT16_MAX} + 1);
  for (const auto corpse : in.getCorpses()) {
    const Handle handle = corpse.getHandle();
    checked::require(is_taken(world, handle) && !world.creatures[handle].is_alive() &&
                     !is_listed[handle]);
    is_listed[handle] = true;
    world.corpses.push_back({handle, checked::size(corpse.getRespawnAt())});
  }
}

void restore_additions(World& world, stored::world::World::Reader in) {
  for (const auto entry : in.getValues()) {
    world.values[entry.getHandle()] = room::as_value(entry.getValues());
  }
  for (const auto entry : in.getBaseFigures()) {
    world.base_figures[entry.getHandle()] = restored_figures(entry.getFigures());
  }
  for (const auto entry : in.getAccounts()) {
    Account& account = world.accounts[ObjectId{entry.getPlayer()}];
    account.data = room::as_value(entry.getData());
    account.balances = room::read_amounts(entry.getBalances());
    account.is_disconnected = entry.getIsDisconnected();
  }
}

}  // namespace

void restore(World& world, stored::world::World::Reader in) {
  world.random.state = in.getRandom();
  world.monster_ids = {in.getLastMonsterSerial()};
  world.projectile_ids = {in.getLastProjectileSerial()};
  world.lives = checked::within(in.getLives(), 0, 1e18);
  world.effort.resume_at = ObjectId{in.getResumeAt()};
  world.are_areas_waiting = in.getAreAreasWaiting();
  restore_additions(world, in);
  for (const auto creature : in.getCreatures()) restore_creature(world, creature);
  world.creatures.find_free();
  restore_corpses(world, in);
  for (const auto cast : in.getCasts()) restore_cast(world, cast);
  for (const auto projectile : in.getProjectiles()) restore_projectile(world, projectile);
  sweep_projectiles(world);
  // A later release may find more walls in the same map file.
  if (is_anyone_in_a_wall(world)) stand_on_map(world);
  world.events.clear();
}

}  // namespace troupe::world
