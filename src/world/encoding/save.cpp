#include "room/encoding.hpp"
#include "troupe/simulation.hpp"
#include "troupe/wire.hpp"
#include "world/encoding/checkpoint.hpp"

namespace troupe::world {
namespace {

void save_buff(const combat::ActiveBuff& buff, stored::world::Buff::Builder out) {
  out.setBuff(buff.row->id);
  out.setStacks(buff.stacks);
  out.setSource(bits_of(buff.source));
  out.setSince(buff.since);
  out.setExpiry(buff.expiry);
  out.setShield(buff.shield);
  out.setPhaseUs(buff.phase_us);
  out.setOverrunUs(buff.overrun_us);
}

void save_fight(const Fight& fight, stored::world::Fight::Builder out) {
  out.setSince(fight.since);
  out.setTauntedUntil(fight.taunted_until);
  out.setRestsUntil(fight.rests_until);
  out.setSkillsCast(fight.skills_cast);
  out.setLeash(fight.leash);
  out.setStepsLost(fight.steps_lost);
  out.setStepsTaken(fight.steps_taken);
  out.setDistance(fight.distance);
  out.setIsProvoked(fight.is_provoked);
  out.setHasHit(fight.has_hit);
  out.setExcusedDetourSteps(fight.excused_detour_steps);
  out.setExcusedSlowSteps(fight.excused_slow_steps);
  out.setExcusedUntil(fight.excused_until);
  out.setDistanceLost(fight.distance_lost);
}

void save_threat_entry(const ThreatEntry& foe, stored::world::ThreatEntry::Builder out) {
  out.setPlayer(bits_of(foe.player));
  out.setLife(foe.life);
  out.setThreat(foe.threat);
  out.setDamage(foe.damage);
}

void save_figures(const Figures& figures, stored::world::Figures::Builder out) {
  out.setLevel(figures.level);
  out.setExp(figures.exp);
  out.setHp(figures.hp);
  out.setAttack(figures.attack);
  out.setMana(figures.mana);
  out.setSpeed(figures.speed);
  out.setManaRegen(figures.mana_regen);
  out.setSkills(kj::arrayPtr(figures.skills.data(), figures.skills.size()));
}

void save_monster(const CreatureImpl& monster, stored::world::Monster::Builder out) {
  const MonsterAi& ai = monster.ai;
  out.setRow(monster.row->id);
  out.setGroup(ai.group);
  out.setHomeX(ai.home.x);
  out.setHomeY(ai.home.y);
  out.setTarget(ai.target.handle);
  out.setTargetLife(ai.target.life);
  out.setNextSearchAt(ai.next_search_at);
  out.setStepsFromHome(ai.steps_from_home);
  out.setIsReturning(ai.is_returning);
  out.setIsSummoned(monster.is_summoned);
  out.setBlockedSteps(ai.blocked_steps);
  if (ai.fight != Fight{}) save_fight(ai.fight, out.initFight());
  if (!ai.threat_table.empty())
    room::write_each(out.initThreatTable(ai.threat_table.size()), ai.threat_table,
                     save_threat_entry);
}

void save_lists(const CreatureImpl& creature, stored::world::Creature::Builder out) {
  const auto& buffs = creature.buffs.active;
  room::write_each(out.initBuffs(buffs.size()), buffs, save_buff);
  const auto& cooldowns = creature.cooldowns.entries;
  room::write_each(out.initCooldowns(cooldowns.size()), cooldowns, [](auto cooldown, auto entry) {
    entry.setSkill(cooldown.skill);
    entry.setReadyAt(cooldown.ready_at);
    entry.setRemainderUs(cooldown.remainder_us);
  });
  const auto& waiting_moves = creature.waiting_moves;
  room::write_each(out.initWaitingMoves(waiting_moves.size()), waiting_moves,
                   [](Move move, auto entry) {
                     entry.setDirection(static_cast<std::uint8_t>(move.direction));
                     entry.setInput(move.input);
                     entry.setIsLate(move.is_late);
                   });
}

void save_creature(const CreatureImpl& creature, stored::world::Creature::Builder out) {
  out.setId(bits_of(creature.id));
  out.setHandle(creature.handle);
  out.setFacing(static_cast<std::uint8_t>(creature.facing));
  out.setState(static_cast<std::uint8_t>(creature.state));
  out.setX(creature.cell.x);
  out.setY(creature.cell.y);
  out.setHp(creature.hp);
  out.setCastsPending(creature.casts_pending);
  out.setProjectilesFlying(creature.projectiles_flying);
  out.setLife(creature.life);
  out.setStepDue(creature.step_timer.due);
  out.setStepRemainder(creature.step_timer.remainder);
  out.setGcdUntil(creature.cooldowns.gcd_until);
  out.setMana(creature.mana.amount);
  out.setManaAt(creature.mana.at);
  out.setGcdRemainderUs(creature.cooldowns.gcd_remainder_us);
  out.setTeam(creature.team);
  out.setHeading(static_cast<std::uint8_t>(creature.heading));
  out.setProtectedUntil(creature.protected_until);
  out.setInCombatUntil(creature.in_combat_until);
  out.setQueuedSince(creature.queued_since);
  out.setQueuedAt(creature.queued_at);
  if (creature.has_custom_figures) save_figures(creature.figures, out.initFigures());
  save_lists(creature, out);
  if (!creature.is_player()) return save_monster(creature, out.initMonster());
  out.setExp(creature.exp);
  if (const ChosenSkills& skills = creature.chosen_skills) {
    out.initLoadout().setSkills(kj::arrayPtr(skills->data(), skills->size()));
  }
  out.setName(creature.name);
  if (!creature.display_name.empty()) out.setDisplayName(creature.display_name);
}

void save_cast(const PendingCast& cast, stored::world::Cast::Builder out) {
  out.setSkill(cast.skill->id);
  out.setCaster(cast.caster.handle);
  out.setCasterLife(cast.caster.life);
  out.setTarget(cast.target.handle);
  out.setTargetLife(cast.target.life);
  out.setLandsAt(cast.lands_at);
  if (!cast.cell) return;
  out.setHasCell(true);
  out.setX(cast.cell->x);
  out.setY(cast.cell->y);
}

void save_projectile(const Projectile& projectile, stored::world::Projectile::Builder out) {
  out.setId(bits_of(projectile.id));
  out.setOwner(bits_of(projectile.hit.by));
  out.setSkill(projectile.hit.skill->id);
  out.setDamage(projectile.hit.damage);
  out.setFacing(static_cast<std::uint8_t>(projectile.facing));
  out.setAdvancesLeft(projectile.advances_left);
  out.setX(projectile.cell.x);
  out.setY(projectile.cell.y);
  out.setStepDue(projectile.step_timer.due);
  out.setStepRemainder(projectile.step_timer.remainder);
}

void save_side_tables(const WorldImpl& world, stored::world::World::Builder out) {
  if (const auto& all = world.values; !all.empty()) {
    room::write_each(out.initValues(all.size()), all, [](const auto& values, auto entry) {
      entry.setHandle(values.first);
      entry.setValues(room::as_data(values.second.bytes));
    });
  }
  if (const auto& all = world.base_figures; !all.empty()) {
    room::write_each(out.initBaseFigures(all.size()), all, [](const auto& base, auto entry) {
      entry.setHandle(base.first);
      save_figures(base.second, entry.initFigures());
    });
  }
  if (const auto& all = world.accounts; !all.empty()) {
    room::write_each(out.initAccounts(all.size()), all, [](const auto& kept, auto entry) {
      const AccountCopy& account = kept.second;
      entry.setPlayer(bits_of(kept.first));
      entry.setData(room::as_data(account.data.bytes));
      room::write_amounts(account.balances, entry.initBalances(account.balances.size()));
      entry.setIsDisconnected(account.is_disconnected);
    });
  }
}

}  // namespace

void save(const WorldImpl& world, stored::world::World::Builder out) {
  out.setRandom(world.random.state);
  out.setLastMonsterSerial(world.monster_ids.last_serial);
  out.setLastProjectileSerial(world.projectile_ids.last_serial);
  out.setLifeCount(world.life_count);
  out.setResumeAt(bits_of(world.monster_budget.resume_at));
  out.setAreAreasWaiting(world.are_areas_waiting);

  auto creatures = out.initCreatures(world.handles.size());
  unsigned index = 0;
  for (const auto* list : {&world.players, &world.monsters}) {
    for (const Handle handle : *list) save_creature(world.creatures[handle], creatures[index++]);
  }
  room::write_each(out.initCorpses(world.corpses.size()), world.corpses,
                   [](Corpse corpse, auto entry) {
                     entry.setHandle(corpse.handle);
                     entry.setRespawnAt(corpse.respawn_at);
                   });
  room::write_each(out.initCasts(world.casts.size()), world.casts, save_cast);
  room::write_each(
      out.initProjectiles(world.flying.size()), world.flying,
      [&](Handle handle, auto entry) { save_projectile(world.projectiles[handle], entry); });
  save_side_tables(world, out);
}

}  // namespace troupe::world
