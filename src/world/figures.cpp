// A creature's stats: its level, maximum hp and mana, attack, speed and skills.

#include <algorithm>
#include <utility>

#include "content/limits.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

void replace_figures(WorldImpl& world, CreatureImpl& creature, Figures figures) {
  if (creature.is_alive()) {
    creature.hp = std::max(1, figures.hp - creature.figures.hp + creature.hp);
  }
  creature.mana = {std::min<double>(world.mana_of(creature), figures.mana), world.tick};
  creature.figures = std::move(figures);
}

// Raising the maximum hp normally heals by as much. For a player who only gets back the maximum
// that it had in its last room, that would be free healing. So it gets just the hp that it had
// there.
void restore_extra_hp(WorldImpl& world, CreatureImpl& player, int raised_by) {
  const auto extra = std::ranges::find(world.extra_hp, player.handle, &ExtraHp::player);
  if (extra == world.extra_hp.end() || raised_by <= 0 || !player.is_alive()) return;
  const int max_hp = std::min(raised_by, extra->max_hp);
  const int hp = std::min(max_hp, extra->hp);
  player.hp -= max_hp - hp;
  extra->max_hp -= max_hp;
  extra->hp -= hp;
}

// Runs the on_figures hooks, and keeps their result as the player's base stats.
void update_base_figures(WorldImpl& world, const CreatureImpl& player) {
  if (!world.is_extended() && world.base_figures.empty()) return;
  const Figures from_content = figures_for(world, player.exp, player.chosen_skills);
  Figures decided = apply_figures_hooks(world, player.id, from_content);
  if (decided == from_content) {
    world.base_figures.erase(player.handle);
  } else {
    world.base_figures[player.handle] = std::move(decided);
  }
}

}  // namespace

Figures figures_of(const content::Monster& row) {
  Figures figures{.level = row.level,
                  .hp = row.hp,
                  .attack = row.attack,
                  .speed = row.speed,
                  .skills = {row.skill}};
  for (const content::MonsterSkill& use : row.skills) figures.skills.push_back(use.skill);
  return figures;
}

Figures figures_for(const World& world, std::int64_t exp, const ChosenSkills& chosen) {
  const content::Level* level = world.content->level_for(exp);
  Figures figures = level != nullptr ? *level : Figures{};
  const content::WorldLayout& layout = world.layout();
  figures.hp = layout.player_hp.value_or(figures.hp);
  figures.attack = layout.player_attack.value_or(figures.attack);
  if (chosen) {
    figures.skills = *chosen;
    std::erase_if(figures.skills, [&](auto id) { return !world.content->skills.contains(id); });
  }
  if (!layout.skills.empty()) figures.skills = layout.skills;
  return figures;
}

Figures apply_figures_hooks(const WorldImpl& world, ObjectId player, Figures from_content) {
  for (Extension* extension : world.extensions) extension->on_figures(world, player, from_content);
  return from_content;
}

Figures base_figures_of(const WorldImpl& world, const CreatureImpl& creature) {
  if (!creature.is_player()) return figures_of(*creature.row);
  const auto base = world.base_figures.find(creature.handle);
  return base != world.base_figures.end()
             ? base->second
             : figures_for(world, creature.exp, creature.chosen_skills);
}

void set_figures(WorldImpl& world, CreatureImpl& creature, Figures figures) {
  if (figures == creature.figures) return;
  const int raised_by = figures.hp - creature.figures.hp;
  replace_figures(world, creature, std::move(figures));
  restore_extra_hp(world, creature, raised_by);
  creature.has_custom_figures = true;
  world.emit({.kind = Event::Kind::figures, .who = creature.handle});
}

void apply_base_figures(WorldImpl& world, CreatureImpl& creature, const Figures& old_base) {
  Figures figures = base_figures_of(world, creature);
  const auto keep_change = [&]<class Number>(Number Figures::* figure, Number min, Number max) {
    const double change = static_cast<double>(creature.figures.*figure) - old_base.*figure;
    figures.*figure = std::clamp<double>(figures.*figure + change, min, max);
  };
  if (creature.has_custom_figures) {
    constexpr int max = content::limits::integer;
    keep_change(&Figures::hp, 1, max);
    keep_change(&Figures::attack, -max, max);
    keep_change(&Figures::mana, 0, max);
    keep_change(&Figures::speed, 0.0, double{content::limits::speed});
    keep_change(&Figures::mana_regen, 0.0, double{max});
  }
  replace_figures(world, creature, std::move(figures));
}

void recompute_figures(WorldImpl& world, CreatureImpl& player) {
  const Figures old_base = base_figures_of(world, player);
  update_base_figures(world, player);
  if (base_figures_of(world, player) == old_base) return;
  apply_base_figures(world, player, old_base);
  world.emit({.kind = Event::Kind::figures, .who = player.handle});
}

void update_figures(WorldImpl& world, CreatureImpl& player) {
  // After a reload, begin_tick() recomputes the stats of every player.
  if (world.was_reloaded) return;
  const int hp = player.hp;
  recompute_figures(world, player);
  player.hp = std::min(hp, player.figures.hp);
}

void add_mana(WorldImpl& world, CreatureImpl& creature, double amount) {
  creature.mana = {std::clamp<double>(world.mana_of(creature) + amount, 0, creature.figures.mana),
                   world.tick};
  world.emit({.kind = Event::Kind::mana, .who = creature.handle});
}

void set_experience(WorldImpl& world, CreatureImpl& player, std::int64_t exp) {
  const content::Level* level = world.content->level_for(exp);
  if (level == nullptr || level == world.content->level_for(player.exp)) {
    player.exp = exp;
    return;
  }
  const Figures old_base = base_figures_of(world, player);
  player.exp = exp;
  update_base_figures(world, player);
  apply_base_figures(world, player, old_base);
  world.emit({.kind = Event::Kind::level, .who = player.handle, .amount = level->level});
}

void choose_skills(WorldImpl& world, CreatureImpl& player, const ChosenSkills& chosen) {
  if (chosen == player.chosen_skills) return;
  player.chosen_skills = chosen;
  update_figures(world, player);
  player.figures.skills = base_figures_of(world, player).skills;
  // The mana event makes the player's frame list its skills too.
  world.emit({.kind = Event::Kind::mana, .who = player.handle});
}

}  // namespace troupe::world
