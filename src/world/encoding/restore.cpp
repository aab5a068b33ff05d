#include "room/encoding.hpp"
#include "room/loadout.hpp"
#include "world/encoding/checkpoint.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

Mind restored_mind(const World& world, stored::world::Mind::Reader in) {
  return {.row = &world.content->monsters.at(in.getRow()),
          .group = in.getGroup(),
          .home = {in.getHomeX(), in.getHomeY()},
          .target = {in.getTarget(), in.getTargetLife()},
          .next_look = in.getNextLook(),
          .strayed = in.getStrayed()};
}

void restore_lists(const World& world, Creature& creature, stored::world::Creature::Reader in) {
  for (const auto buff : in.getBuffs()) {
    creature.buffs.active.push_back({.row = &world.content->buffs.at(buff.getBuff()),
                                     .stacks = buff.getStacks(),
                                     .source = ObjectId{buff.getSource()},
                                     .since = buff.getSince(),
                                     .expiry = buff.getExpiry(),
                                     .shield = buff.getShield()});
  }
  for (const auto cooldown : in.getCooldowns()) {
    creature.cooldowns.entries.push_back({cooldown.getSkill(), cooldown.getReadyAt()});
  }
  for (const auto move : in.getWaiting()) {
    creature.waiting.push_back({grid::Direction{move.getDirection()}, move.getInput()});
  }
}

void restore_creature(World& world, stored::world::Creature::Reader in) {
  Creature& creature = world.creatures.put(
      in.getHandle(), {.id = ObjectId{in.getId()},
                       .facing = grid::Direction{in.getFacing()},
                       .state = State{in.getState()},
                       .cell = {in.getX(), in.getY()},
                       .hp = in.getHp(),
                       .life = in.getLife(),
                       .pace = {in.getPaceDue(), in.getPaceRemainder()},
                       .cooldowns = {.gcd_until = in.getGcdUntil()},
                       .mana = {in.getMana(), in.getManaAt()},
                       .casts_pending = in.getCastsPending(),
                       .projectiles_flying = in.getProjectilesFlying(),
                       .exp = in.getExp(),
                       .chosen_skills = room::read_loadout(in.getLoadout()).skills,
                       .name = room::as_string(in.getName())});
  if (!creature.is_player()) creature.mind = restored_mind(world, in.getMind());
  creature.figures = creature.is_player() ? figures_for(world, creature.exp, creature.chosen_skills)
                                          : figures_of(*creature.mind.row);
  restore_lists(world, creature, in);
  enlist(world, creature);
  if (creature.is_alive()) world.occupancy.occupy(creature.cell, creature.handle);
}

void restore_projectile(World& world, stored::world::Projectile::Reader in) {
  const Projectile& projectile =
      world.projectiles.add({.id = ObjectId{in.getId()},
                             .facing = grid::Direction{in.getFacing()},
                             .cell = {in.getX(), in.getY()},
                             .advances_left = in.getAdvancesLeft(),
                             .pace = {in.getPaceDue(), in.getPaceRemainder()},
                             .blow = {ObjectId{in.getOwner()},
                                      &world.content->skills.at(in.getSkill()), in.getDamage()}});
  world.flying.push_back(projectile.handle);
}

}  // namespace

void restore(World& world, stored::world::World::Reader in) {
  world.random = {in.getRandom()};
  world.monster_ids = {in.getLastMonsterSerial()};
  world.projectile_ids = {in.getLastProjectileSerial()};
  world.lives = in.getLives();
  world.effort.resume_at = ObjectId{in.getResumeAt()};
  for (const auto creature : in.getCreatures()) restore_creature(world, creature);
  world.creatures.find_free();
  for (const auto corpse : in.getCorpses()) {
    world.corpses.push_back({corpse.getHandle(), corpse.getRespawnAt()});
  }
  for (const auto cast : in.getCasts()) {
    world.casts.push_back({.caster = {cast.getCaster(), cast.getCasterLife()},
                           .target = {cast.getTarget(), cast.getTargetLife()},
                           .skill = &world.content->skills.at(cast.getSkill()),
                           .lands_at = cast.getLandsAt()});
  }
  for (const auto projectile : in.getProjectiles()) restore_projectile(world, projectile);
  sweep_projectiles(world);
}

}  // namespace troupe::world
