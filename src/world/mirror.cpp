#include <algorithm>

#include "room/encoding.hpp"
#include "troupe/world_mirror.hpp"
#include "world/frame_decoder.hpp"

namespace troupe::world {
namespace {

void forget_landed(Mirror::Creature& caster, Tick tick) {
  std::erase_if(caster.wind_ups, [&](const auto& wind_up) { return wind_up.lands_at <= tick; });
}

}  // namespace

/// Applies the changes of one frame or snapshot to a mirror.
class Mirror::Updater : public FrameDecoder<Updater> {
 public:
  Updater(Mirror& mirror, Tick tick) : mirror_(mirror), counts_(mirror.counts_), tick_(tick) {}

  void on_creatures(Creatures creatures) {
    for (const auto from : creatures) {
      Creature& creature = mirror_.creatures_[from.getHandle()] = {
          .id = ObjectId{from.getId()},
          .cell = {from.getX(), from.getY()},
          .facing = static_cast<grid::Direction>(from.getFacing()),
          .state = from.getState(),
          .hp = from.getHp(),
          .max_hp = from.getMaxHp(),
          .level = from.getLevel(),
          .monster = from.getMonster(),
          .name = from.getMonster() != 0 ? mirror_.monster_names_[from.getMonster()]
                                         : room::as_string(from.getName()),
          .team = from.getTeam(),
          .is_protected = from.getIsProtected()};
      if (from.hasValues()) creature.values = room::as_value(from.getValues());
      for (const auto cast : from.getWindUps()) {
        creature.wind_ups.push_back(
            {cast.getSkill(), {cast.getX(), cast.getY()}, tick_ + cast.getTicksLeft()});
      }
      for (const auto buff : from.getBuffs()) {
        creature.buffs.push_back({buff.getBuff(), buff.getStacks(), tick_ + buff.getTicksLeft()});
      }
    }
  }

  void on_projectiles(Projectiles projectiles) {
    for (const auto from : projectiles) {
      mirror_.projectiles_[from.getHandle()] = {from.getSkill(),
                                                {from.getX(), from.getY()},
                                                static_cast<grid::Direction>(from.getFacing())};
    }
  }

  void on_own(wire::world::Own::Reader own) {
    mirror_.own_ = {.handle = own.getHandle(),
                    .attack = own.getAttack(),
                    .speed = own.getSpeed(),
                    .gcd_until = static_cast<Tick>(own.getGcdUntil()),
                    .mana = own.getMana(),
                    .mana_tick = static_cast<Tick>(own.getManaTick()),
                    .mana_per_tick = own.getManaPerTick(),
                    .max_mana = own.getMaxMana()};
    for (const auto known : own.getSkills())
      mirror_.own_.ready_at[known.getSkill()] = known.getReadyAt();
  }

  void on_step(std::uint16_t who, grid::Direction direction) {
    Creature* creature = find_creature(who);
    if (creature == nullptr) return;
    creature->facing = direction;
    creature->cell = grid::neighbour(creature->cell, direction);
  }

  void on_turn(std::uint16_t who, grid::Direction facing) {
    if (Creature* creature = find_creature(who)) creature->facing = facing;
  }

  void on_state(std::uint16_t who, wire::world::State state) {
    if (Creature* creature = find_creature(who)) creature->state = state;
  }

  void on_damage(std::uint16_t who, std::uint32_t amount) {
    Creature* creature = find_creature(who);
    if (creature == nullptr) return;
    ++counts_.damage;
    creature->hp = static_cast<int>(std::max<std::int64_t>(0, creature->hp - std::int64_t{amount}));
  }

  void on_heal(std::uint16_t who, std::uint32_t amount) {
    if (Creature* creature = find_creature(who)) creature->hp += static_cast<int>(amount);
  }

  void on_cast(std::uint16_t who, combat::SkillId id) {
    if (find_creature(who) == nullptr) return;
    ++counts_.casts;
    OwnState& own = mirror_.own_;
    if (who != own.handle) return;
    const Skill& skill = mirror_.skills_[id];
    if (skill.cooldown > 0) own.ready_at[id] = tick_ + skill.cooldown;
    if (skill.gcd > 0) own.gcd_until = tick_ + skill.gcd;
  }

  void on_aim_cell(std::uint16_t who, combat::SkillId skill, grid::Cell cell) {
    Creature* caster = find_creature(who);
    if (caster == nullptr) return;
    caster->wind_ups.push_back({skill, cell, tick_ + mirror_.skills_[skill].cast});
    forget_landed(*caster, tick_);
  }

  void on_protection(std::uint16_t who, bool is_protected) {
    if (Creature* creature = find_creature(who)) creature->is_protected = is_protected;
  }

  void on_buff(std::uint16_t who, combat::BuffId id) {
    Creature* creature = find_creature(who);
    if (creature == nullptr) return;
    const BuffRow row = mirror_.buffs_[id];
    const auto held = std::ranges::find(creature->buffs, id, &Buff::id);
    Buff& buff = held == creature->buffs.end() ? creature->buffs.emplace_back() : *held;
    buff = {id, std::min(buff.stacks + 1, row.max_stacks), tick_ + row.duration};
  }

  void on_buff_end(std::uint16_t who, combat::BuffId id) {
    if (Creature* creature = find_creature(who)) {
      std::erase_if(creature->buffs, [&](const Buff& buff) { return buff.id == id; });
    }
  }

  void on_die(std::uint16_t who) {
    Creature* creature = find_creature(who);
    if (creature == nullptr) return;
    ++counts_.deaths;
    creature->state = wire::world::State::DEAD;
    creature->is_protected = false;
    creature->wind_ups.clear();
    creature->buffs.clear();
  }

  void on_respawn(std::uint16_t who, grid::Cell cell) {
    Creature* creature = find_creature(who);
    if (creature == nullptr) return;
    ++counts_.respawns;
    creature->cell = cell;
    creature->hp = creature->max_hp;
    creature->state = wire::world::State::IDLE;
    creature->facing = grid::Direction::down;
  }

  void on_leave(std::uint16_t who) {
    if (find_creature(who) != nullptr) counts_.leaves += mirror_.creatures_.erase(who);
  }

  void on_values(std::uint16_t who, capnp::Data::Reader values) {
    if (Creature* creature = find_creature(who)) creature->values = room::as_value(values);
  }

  void on_other_event(std::uint16_t who) { find_creature(who); }

  void on_launch(std::uint16_t owner, std::uint16_t handle) {
    if (const Creature* creature = find_creature(owner)) {
      mirror_.projectiles_[handle] = {.cell = creature->cell, .facing = creature->facing};
    }
  }

  void on_carry(std::uint16_t handle, combat::SkillId skill) {
    if (Projectile* projectile = find_in(mirror_.projectiles_, handle)) projectile->skill = skill;
  }

  void on_fly(std::uint16_t handle) {
    ++counts_.projectile_steps;
    if (Projectile* projectile = find_in(mirror_.projectiles_, handle)) {
      projectile->cell = grid::neighbour(projectile->cell, projectile->facing);
    }
  }

  void on_vanish(std::uint16_t handle) {
    if (mirror_.projectiles_.erase(handle) == 0) ++counts_.unknown_handles;
  }

 private:
  // Counts the handle as unknown and returns null if the object is not in view.
  template <class Object>
  Object* find_in(ByHandle<Object>& objects, std::uint16_t handle) {
    const auto found = objects.find(handle);
    if (found != objects.end()) return &found->second;
    ++counts_.unknown_handles;
    return nullptr;
  }

  Creature* find_creature(std::uint16_t handle) { return find_in(mirror_.creatures_, handle); }

  Mirror& mirror_;
  Counts& counts_;
  Tick tick_;
};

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
  Updater updater(*this, tick);
  updater.on_creatures(snapshot.getCreatures());
  updater.on_projectiles(snapshot.getProjectiles());
  updater.on_own(snapshot.getOwn());
}

void Mirror::apply_frame(Tick tick, wire::world::Frame::Reader frame) {
  Updater(*this, tick).decode(frame, terrain_.bounds().min, own_.handle);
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

}  // namespace troupe::world
