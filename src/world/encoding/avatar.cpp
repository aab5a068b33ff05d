#include "world/encoding/avatar.hpp"

#include <algorithm>

#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "troupe/wire.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

namespace checked = room::checked;

bool left_alive(const room::Entrant& entrant) {
  return entrant.avatar && entrant.avatar->getHp() > 0;
}

std::optional<grid::Cell> entry_cell(WorldImpl& world, const room::Entrant& entrant) {
  if (entrant.arrival) return world.occupancy.nearest_free(*entrant.arrival);
  if (!entrant.by_portal && !entrant.is_new_instance && left_alive(entrant) &&
      room::as_string(entrant.avatar->getRoom()) == world.blueprint->name) {
    return world.occupancy.nearest_free(
        checked::cell(entrant.avatar->getX(), entrant.avatar->getY()));
  }
  return free_cell_for(world, world.layout().spawn);
}

Tick tick_after(const WorldImpl& world, std::int64_t ms) {
  return world.tick + std::min<Tick>(world.ticks_in(Duration::of_ms(ms)), INT32_MAX);
}

void restore_avatar_cooldowns(const WorldImpl& world, CreatureImpl& player,
                              wire::Avatar::Reader avatar, std::int64_t away_ms) {
  if (const std::int64_t left = checked::size(avatar.getGlobalCooldownMs()) - away_ms; left > 0) {
    player.cooldowns.gcd_until = tick_after(world, left);
  }
  for (const auto cooldown : avatar.getCooldowns()) {
    if (const std::int64_t left = checked::size(cooldown.getRemainingMs()) - away_ms; left > 0) {
      player.cooldowns.entries.push_back({cooldown.getSkill(), tick_after(world, left)});
    }
  }
}

// The maximum hp that the player has gained from levels since it left its last world, as in a
// battle.
int hp_of_new_levels(const WorldImpl& world, const CreatureImpl& player,
                     wire::Avatar::Reader avatar) {
  const auto& levels = world.content->levels;
  const auto old = std::ranges::find(levels, avatar.getLevel(), &content::Level::level);
  if (old == levels.end()) return 0;
  return std::max(0, figures_for(world, player.exp, {}).hp - figures_for(world, old->exp, {}).hp);
}

void restore_avatar_hp(WorldImpl& world, CreatureImpl& player, wire::Avatar::Reader avatar) {
  const int hp = checked::count(avatar.getHp()) + hp_of_new_levels(world, player, avatar);
  player.hp = std::min(hp, player.figures.hp);
  // An avatar of release 0.1.0 has no maximum hp, so any hp above today's maximum is taken as
  // extra.
  const bool had_unknown_extra = avatar.getLevel() == 0 && hp > player.hp;
  const int given_back = std::max(0, player.figures.hp - figures_for(world, player.exp, {}).hp);
  const int extra = had_unknown_extra ? content::limits::integer
                                      : checked::count(avatar.getExtraMaxHp()) - given_back;
  if (extra > 0) world.extra_hp.push_back({player.handle, hp - player.hp, extra});
}

// A player who left dead waits for the rest of its respawn time, and then respawns like any other.
void restore_avatar_death(WorldImpl& world, CreatureImpl& player, wire::Avatar::Reader avatar,
                          std::int64_t away_ms) {
  const std::int64_t left = checked::size(avatar.getRespawnMs()) - away_ms;
  if (left <= 0) return protect(world, player);
  world.occupancy.vacate(player.cell);
  mark_dead(world, player);
  world.corpses.back().respawn_at = tick_after(world, left);
}

void restore_avatar_condition(WorldImpl& world, CreatureImpl& player, wire::Avatar::Reader avatar) {
  restore_avatar_hp(world, player, avatar);
  player.mana = {std::min<double>(checked::within(avatar.getMana(), 0, content::limits::integer),
                                  player.figures.mana),
                 world.tick};
  player.facing = static_cast<grid::Direction>(avatar.getFacing() % 4);
  for (const auto carried : avatar.getBuffs()) {
    const combat::Buff* row = row_of(world.content->buffs, carried.getBuff());
    if (row == nullptr) continue;
    combat::ActiveBuff& buff = player.buffs.active.emplace_back(combat::ActiveBuff{
        .stacks =
            static_cast<int>(checked::within(carried.getStacks(), 0, content::limits::stacks)),
        .source = ObjectId{carried.getSource()},
        .since = world.tick,
        .shield = checked::size(carried.getShield()),
        .phase_us = checked::size(carried.getPhaseUs())});
    const std::int64_t left_us =
        checked::size(carried.getRemainingMs()) * 1000 - carried.getOverrunUs();
    const std::int64_t longest_us =
        Duration::of_ticks(INT32_MAX).in_microseconds(world.tick_length);
    buff.last_for({.microseconds = std::clamp<std::int64_t>(left_us, 0, longest_us)}, world.tick,
                  world.tick_length);
    buff.bind(*row);
  }
}

}  // namespace

ChosenSkills chosen_skills_of(wire::Loadout::Reader loadout) {
  return room::optional_list(loadout.hasSkills(), loadout.getSkills());
}

bool add_entrant(WorldImpl& world, const room::Entrant& entrant) {
  checked::require(type_of(entrant.player) == ObjectType::player);
  const auto cell = entry_cell(world, entrant);
  if (!cell || world.handles.contains(entrant.player)) return false;
  const std::int64_t exp = amount_of(entrant.balances, exp_balance_name);
  const ChosenSkills skills = chosen_skills_of(entrant.loadout);
  const Figures from_content = figures_for(world, exp, skills);
  CreatureImpl* player =
      add_player(world, entrant.player, std::string(entrant.name),
                 apply_figures_hooks(world, entrant.player, from_content), *cell);
  if (player == nullptr) return false;
  if (player->figures != from_content) world.base_figures[player->handle] = player->figures;
  player->exp = exp;
  player->display_name = entrant.display_name;
  player->chosen_skills = skills;
  if (!entrant.avatar) return true;
  const std::int64_t away_ms = std::max<std::int64_t>(0, entrant.away_ms);
  restore_avatar_cooldowns(world, *player, *entrant.avatar, away_ms);
  if (left_alive(entrant)) {
    restore_avatar_condition(world, *player, *entrant.avatar);
  } else {
    restore_avatar_death(world, *player, *entrant.avatar, away_ms);
  }
  return true;
}

void write_avatar(const WorldImpl& world, const CreatureImpl& player,
                  wire::Avatar::Builder avatar) {
  const auto ms_until = [&](Tick tick) {
    return world.tick_length.ms_at(std::max<Tick>(0, tick - world.tick));
  };
  avatar.setRoom(world.blueprint->name);
  avatar.setX(player.cell.x);
  avatar.setY(player.cell.y);
  avatar.setFacing(static_cast<std::uint8_t>(player.facing));
  avatar.setHp(player.hp);
  const Figures plain = figures_for(world, player.exp, {});
  avatar.setLevel(plain.level);
  avatar.setExtraMaxHp(std::max(0, player.figures.hp - plain.hp));
  if (!player.is_alive()) {
    const auto corpse = std::ranges::find(world.corpses, player.handle, &Corpse::handle);
    if (corpse != world.corpses.end()) avatar.setRespawnMs(ms_until(corpse->respawn_at));
  }
  avatar.setMana(world.mana_of(player));
  avatar.setGlobalCooldownMs(ms_until(player.cooldowns.gcd_until));

  auto running = player.cooldowns.entries;
  std::erase_if(running, [&](auto cooldown) { return cooldown.ready_at <= world.tick; });
  room::write_each(avatar.initCooldowns(running.size()), running, [&](auto cooldown, auto out) {
    out.setSkill(cooldown.skill);
    out.setRemainingMs(ms_until(cooldown.ready_at));
  });
  const auto& buffs = player.buffs.active;
  room::write_each(avatar.initBuffs(buffs.size()), buffs, [&](const auto& buff, auto out) {
    out.setBuff(buff.row->id);
    out.setStacks(buff.stacks);
    // The time that rounding up to milliseconds adds is stored as overrun, so the duration stays
    // exact.
    const std::int64_t left_us =
        std::max<Tick>(0, buff.expiry - world.tick) * world.tick_length.microseconds();
    const std::int64_t left_ms = (left_us + 999) / 1000;
    out.setRemainingMs(left_ms);
    out.setSource(bits_of(buff.source));
    out.setShield(buff.shield);
    out.setPhaseUs(buff.phase_us_at(world.tick, world.tick_length));
    out.setOverrunUs(buff.overrun_us + left_ms * 1000 - left_us);
  });
}

}  // namespace troupe::world
