#include "world/encoding/scene.hpp"

#include "room/encoding.hpp"
#include "troupe/wire.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

using wire::world::Scene;

void describe_portal(const content::Portal& portal, Scene::Portal::Builder out) {
  out.setMinX(portal.area.min.x);
  out.setMinY(portal.area.min.y);
  out.setMaxX(portal.area.max.x);
  out.setMaxY(portal.area.max.y);
  out.setDestination(portal.destination);
}

void describe(const WorldImpl& world, const combat::Skill& skill, Scene::Skill::Builder out) {
  out.setId(skill.id);
  out.setName(skill.name);
  out.setKind(static_cast<Scene::Skill::Kind>(skill.kind));
  out.setRange(skill.range);
  out.setRadius(skill.radius);
  out.setSpeed(skill.speed);
  out.setCastTicks(world.ticks_in(skill.cast));
  out.setCooldownTicks(world.ticks_in(skill.cooldown));
  out.setGcdTicks(world.ticks_in(skill.gcd));
  out.setDamage(skill.damage);
  out.setHeal(skill.heal);
  out.setBuff(skill.buff);
  out.setMana(skill.mana);
  out.setHitsEnemies(skill.hits.enemies);
  out.setHitsAllies(skill.hits.allies);
  out.setHitsSelf(skill.hits.self);
  out.setLineOfSight(skill.line_of_sight);
  out.setAimsAtCell(skill.aim == combat::AimMode::cell);
  out.setTauntTicks(world.ticks_in(skill.taunt));
}

void describe(const WorldImpl& world, const combat::Buff& buff, Scene::Buff::Builder out) {
  out.setId(buff.id);
  out.setName(buff.name);
  out.setDurationTicks(world.ticks_in(buff.duration));
  out.setPeriodTicks(combat::period_of(buff, world.tick_length));
  out.setPeriodMs(static_cast<double>(buff.period.as_interval_us(world.tick_length)) / 1000);
  out.setMaxStacks(combat::stack_limit(buff));
  out.setStun(buff.stun);
  out.setDot(buff.dot);
  out.setHot(buff.hot);
  out.setSlow(buff.slow);
  out.setShield(buff.shield);
  out.setAttack(buff.attack);
}

void describe(const WorldImpl& /*world*/, const content::Monster& monster,
              Scene::Monster::Builder out) {
  out.setId(monster.id);
  out.setName(monster.name);
  out.setAttack(monster.attack);
  out.setSpeed(monster.speed);
  out.setSkill(monster.skill);
}

void write_wind_ups(const WorldImpl& world, std::span<const PendingCast> casts,
                    wire::world::Creature::Builder out) {
  room::write_each(out.initWindUps(casts.size()), casts, [&](const PendingCast& cast, auto entry) {
    entry.setSkill(cast.skill->id);
    entry.setTicksLeft(cast.lands_at - world.tick);
    entry.setX(cast.cell->x);
    entry.setY(cast.cell->y);
  });
}

}  // namespace

void write_scene(const WorldImpl& world, Scene::Builder scene) {
  room::write_terrain(world.map(), scene.initTerrain());
  const content::WorldLayout& layout = world.layout();
  scene.setPvp(layout.pvp);
  scene.setTeams(layout.teams);
  scene.setView(layout.view);
  room::write_each(scene.initPortals(layout.portals.size()), layout.portals, describe_portal);

  const content::Bundle& content = *world.content;
  const auto describe_row = [&](const auto& entry, auto out) {
    describe(world, entry.second, out);
  };
  room::write_each(scene.initSkills(content.skills.size()), content.skills, describe_row);
  room::write_each(scene.initBuffs(content.buffs.size()), content.buffs, describe_row);
  room::write_each(scene.initMonsters(content.monsters.size()), content.monsters, describe_row);
}

void write_creature(const WorldImpl& world, const CreatureImpl& creature,
                    std::span<const PendingCast> wind_ups, wire::world::Creature::Builder out) {
  out.setId(bits_of(creature.id));
  out.setHandle(creature.handle);
  out.setX(creature.cell.x);
  out.setY(creature.cell.y);
  out.setFacing(room::to_wire(creature.facing));
  out.setState(static_cast<wire::world::State>(creature.state));
  out.setLevel(creature.figures.level);
  out.setHp(creature.hp);
  out.setMaxHp(creature.figures.hp);
  if (creature.is_player()) {
    out.setName(creature.name);
    if (!creature.display_name.empty()) out.setDisplayName(creature.display_name);
    out.setTeam(creature.team);
    out.setIsProtected(creature.is_protected());
  } else {
    out.setMonster(creature.row->id);
  }
  if (!wind_ups.empty()) write_wind_ups(world, wind_ups, out);
  if (!world.values.empty() && world.values.contains(creature.handle)) {
    out.setValues(room::as_data(values_of(world, creature).bytes));
  }
  const auto& buffs = creature.buffs.active;
  if (buffs.empty()) return;
  room::write_each(out.initBuffs(buffs.size()), buffs, [&](const auto& buff, auto entry) {
    entry.setBuff(buff.row->id);
    entry.setStacks(buff.stacks);
    entry.setTicksLeft(buff.expiry - world.tick);
  });
}

void write_values(const WorldImpl& world, const std::vector<Handle>& creatures,
                  wire::world::Frame::Builder frame) {
  room::write_each(frame.initValues(creatures.size()), creatures, [&](Handle handle, auto out) {
    out.setWho(handle);
    out.setValues(room::as_data(values_of(world, world.creatures[handle]).bytes));
  });
}

void write_projectile(const Projectile& projectile, wire::world::Projectile::Builder out) {
  out.setHandle(projectile.handle);
  out.setSkill(projectile.hit.skill->id);
  out.setFacing(room::to_wire(projectile.facing));
  out.setX(projectile.cell.x);
  out.setY(projectile.cell.y);
}

void write_own(const WorldImpl& world, const CreatureImpl& player, wire::world::Own::Builder own) {
  own.setHandle(player.handle);
  own.setAttack(player.figures.attack);
  own.setSpeed(player.figures.speed);
  own.setGcdUntil(player.cooldowns.gcd_until);
  own.setMana(player.mana.amount);
  own.setManaTick(player.mana.at);
  own.setManaPerTick(world.mana_per_tick(player));
  own.setMaxMana(player.figures.mana);
  const auto& skills = player.figures.skills;
  room::write_each(own.initSkills(skills.size()), skills, [&](combat::SkillId skill, auto known) {
    known.setSkill(skill);
    known.setReadyAt(player.cooldowns.ready_at(skill));
  });
}

}  // namespace troupe::world
