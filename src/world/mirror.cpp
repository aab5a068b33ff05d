#include "troupe/world_mirror.hpp"

#include <algorithm>

#include "room/encoding.hpp"

namespace troupe::world {
namespace {

using WireRecord = wire::world::Event;

void mirror_step(Mirror::Creature& creature, WireRecord::Which step) {
  creature.facing = static_cast<grid::Direction>(step - WireRecord::STEP_UP);
  creature.cell = grid::neighbour(creature.cell, creature.facing);
}

void forget_landed(Mirror::Creature& caster, Tick tick) {
  std::erase_if(caster.wind_ups, [&](const auto& wind_up) { return wind_up.lands_at <= tick; });
}

}  // namespace

grid::Cell Mirror::cell_at(auto offset) const {
  const grid::Cell origin = terrain_.bounds().min;
  return {origin.x + offset.getColumn(), origin.y + offset.getRow()};
}

double Mirror::OwnState::mana_at(Tick tick) const {
  return std::min<double>(max_mana, mana + mana_per_tick * static_cast<double>(tick - mana_tick));
}

void Mirror::apply_scene(wire::world::Scene::Reader scene) {
  terrain_ = room::Terrain(scene.getTerrain());
  skills_.clear();
  for (const auto skill : scene.getSkills()) {
    skills_[skill.getId()] = {.name = room::as_string(skill.getName()),
                              .kind = static_cast<combat::SkillKind>(skill.getKind()),
                              .range = skill.getRange(),
                              .cooldown = skill.getCooldownTicks(),
                              .gcd = skill.getGcdTicks(),
                              .mana = skill.getMana(),
                              .cast = skill.getCastTicks()};
  }
  buffs_.clear();
  for (const auto buff : scene.getBuffs()) {
    buffs_[buff.getId()] = {buff.getDurationTicks(), buff.getMaxStacks()};
  }
  monster_names_.clear();
  for (const auto monster : scene.getMonsters()) {
    monster_names_[monster.getId()] = room::as_string(monster.getName());
  }
}

void Mirror::apply_snapshot(Tick tick, wire::world::Snapshot::Reader snapshot) {
  creatures_.clear();
  projectiles_.clear();
  add(tick, snapshot.getCreatures());
  add(snapshot.getProjectiles());
  set_own(snapshot.getOwn());
}

template <class Object>
Object* Mirror::in_view(ByHandle<Object>& objects, std::uint16_t handle) {
  const auto found = objects.find(handle);
  if (found != objects.end()) return &found->second;
  ++counts_.unknown_handles;
  return nullptr;
}

void Mirror::apply_frame(Tick tick, wire::world::Frame::Reader frame) {
  for (const auto drain : frame.getDrains()) {
    for (const std::uint16_t who : drain.getWho()) {
      if (Creature* creature = in_view(creatures_, who)) hurt(*creature, drain.getAmount());
    }
  }
  for (const auto event : frame.getEvents()) apply_event(tick, event);
  if (frame.hasCreatures()) add(tick, frame.getCreatures());
  if (frame.hasProjectiles()) add(frame.getProjectiles());
  if (frame.hasOwn()) set_own(frame.getOwn());
  for (const auto entry : frame.getValues()) {
    if (Creature* creature = in_view(creatures_, entry.getWho())) {
      creature->values = room::as_value(entry.getValues());
    }
  }
}

bool Mirror::matches(Tick tick, wire::world::Snapshot::Reader snapshot) const {
  Mirror fresh;
  fresh.monster_names_ = monster_names_;
  fresh.apply_snapshot(tick, snapshot);
  ByHandle<Creature> creatures = creatures_;
  for (auto& [handle, creature] : creatures) forget_landed(creature, tick);
  return creatures == fresh.creatures_ && projectiles_ == fresh.projectiles_ && own_ == fresh.own_;
}

const Mirror::Creature* Mirror::self() const {
  const auto found = creatures_.find(own_.handle);
  return found == creatures_.end() ? nullptr : &found->second;
}

const Mirror::Creature* Mirror::find(ObjectId id) const {
  for (const auto& [handle, creature] : creatures_) {
    if (creature.id == id) return &creature;
  }
  return nullptr;
}

void Mirror::add(Tick tick, capnp::List<wire::world::Creature>::Reader creatures) {
  for (const auto from : creatures) {
    Creature& creature = creatures_[from.getHandle()] = {
        .id = ObjectId{from.getId()},
        .cell = {from.getX(), from.getY()},
        .facing = static_cast<grid::Direction>(from.getFacing()),
        .state = from.getState(),
        .hp = from.getHp(),
        .max_hp = from.getMaxHp(),
        .level = from.getLevel(),
        .monster = from.getMonster(),
        .name = from.getMonster() != 0 ? monster_names_[from.getMonster()]
                                       : room::as_string(from.getName()),
        .team = from.getTeam(),
        .is_protected = from.getIsProtected()};
    if (from.hasValues()) creature.values = room::as_value(from.getValues());
    for (const auto cast : from.getWindUps()) {
      creature.wind_ups.push_back(
          {cast.getSkill(), {cast.getX(), cast.getY()}, tick + cast.getTicksLeft()});
    }
    for (const auto buff : from.getBuffs()) {
      creature.buffs.push_back({buff.getBuff(), buff.getStacks(), tick + buff.getTicksLeft()});
    }
  }
}

void Mirror::add(capnp::List<wire::world::Projectile>::Reader projectiles) {
  for (const auto from : projectiles) {
    projectiles_[from.getHandle()] = {from.getSkill(),
                                      {from.getX(), from.getY()},
                                      static_cast<grid::Direction>(from.getFacing())};
  }
}

void Mirror::set_own(wire::world::Own::Reader own) {
  own_ = {.handle = own.getHandle(),
          .attack = own.getAttack(),
          .speed = own.getSpeed(),
          .gcd_until = static_cast<Tick>(own.getGcdUntil()),
          .mana = own.getMana(),
          .mana_tick = static_cast<Tick>(own.getManaTick()),
          .mana_per_tick = own.getManaPerTick(),
          .max_mana = own.getMaxMana()};
  for (const auto known : own.getSkills()) own_.ready_at[known.getSkill()] = known.getReadyAt();
}

void Mirror::apply_event(Tick tick, WireRecord::Reader event) {
  const std::uint16_t who = event.getWho();
  if (event.isFly()) {
    ++counts_.projectile_steps;
    if (Projectile* projectile = in_view(projectiles_, who)) {
      projectile->cell = grid::neighbour(projectile->cell, projectile->facing);
    }
  } else if (event.isCarry()) {
    if (Projectile* projectile = in_view(projectiles_, who)) projectile->skill = event.getCarry();
  } else if (event.isVanish()) {
    counts_.unknown_handles += 1 - projectiles_.erase(who);
  } else if (Creature* creature = in_view(creatures_, who)) {
    apply_to_creature(tick, event, *creature);
  }
}

void Mirror::apply_to_creature(Tick tick, WireRecord::Reader event, Creature& creature) {
  switch (event.which()) {
    case WireRecord::STEP_UP:
    case WireRecord::STEP_DOWN:
    case WireRecord::STEP_LEFT:
    case WireRecord::STEP_RIGHT:
      return mirror_step(creature, event.which());
    case WireRecord::TURN:
      creature.facing = static_cast<grid::Direction>(event.getTurn());
      return;
    case WireRecord::STATE:
      creature.state = event.getState();
      return;
    case WireRecord::DAMAGE:
      return hurt(creature, event.getDamage());
    case WireRecord::HIT:
      return hurt(creature, event.getHit().getAmount());
    case WireRecord::HEAL:
      creature.hp += static_cast<int>(event.getHeal());
      return;
    case WireRecord::CAST:
      ++counts_.casts;
      last_cast_ = event.getCast();
      if (event.getWho() == own_.handle) start_cooldowns(tick, event.getCast());
      return;
    case WireRecord::AIM_CELL:
      return add_wind_up(tick, creature, cell_at(event.getAimCell()));
    case WireRecord::PROTECT:
    case WireRecord::UNPROTECT:
      creature.is_protected = event.isProtect();
      return;
    case WireRecord::BUFF:
      return add_stack(tick, creature, event.getBuff());
    case WireRecord::BUFF_END:
      std::erase_if(creature.buffs,
                    [&](const Buff& buff) { return buff.id == event.getBuffEnd(); });
      return;
    case WireRecord::DIE:
      ++counts_.deaths;
      creature.state = wire::world::State::DEAD;
      creature.is_protected = false;
      creature.wind_ups.clear();
      return creature.buffs.clear();
    case WireRecord::RESPAWN:
      ++counts_.respawns;
      creature.cell = cell_at(event.getRespawn());
      creature.hp = creature.max_hp;
      creature.state = wire::world::State::IDLE;
      creature.facing = grid::Direction::down;
      return;
    case WireRecord::LEAVE:
      if (event.getWho() != own_.handle) counts_.leaves += creatures_.erase(event.getWho());
      return;
    case WireRecord::LAUNCH:
      projectiles_[event.getLaunch()] = {.cell = creature.cell, .facing = creature.facing};
      return;
    default:
      return;
  }
}

void Mirror::start_cooldowns(Tick tick, combat::SkillId id) {
  const Skill& skill = skills_[id];
  if (skill.cooldown > 0) own_.ready_at[id] = tick + skill.cooldown;
  if (skill.gcd > 0) own_.gcd_until = tick + skill.gcd;
}

void Mirror::add_stack(Tick tick, Creature& creature, combat::BuffId id) {
  const BuffFigures figures = buffs_[id];
  const auto held = std::ranges::find(creature.buffs, id, &Buff::id);
  Buff& buff = held == creature.buffs.end() ? creature.buffs.emplace_back() : *held;
  buff = {id, std::min(buff.stacks + 1, figures.max_stacks), tick + figures.duration};
}

void Mirror::add_wind_up(Tick tick, Creature& caster, grid::Cell cell) {
  caster.wind_ups.push_back({last_cast_, cell, tick + skills_[last_cast_].cast});
  forget_landed(caster, tick);
}

void Mirror::hurt(Creature& creature, std::int64_t amount) {
  ++counts_.damage;
  creature.hp = static_cast<int>(std::max<std::int64_t>(0, creature.hp - amount));
}

}  // namespace troupe::world
