// A creature's level, maximum hp and mana, attack, speed and skills.

#include <algorithm>
#include <utility>

#include "content/limits.hpp"
#include "world/extension.hpp"

namespace troupe::world {
namespace {

void replace_figures(World& world, Creature& creature, Figures figures) {
  if (creature.is_alive()) {
    creature.hp = std::max(1, figures.hp - creature.figures.hp + creature.hp);
  }
  creature.mana = {std::min<double>(world.mana_of(creature), figures.mana), world.tick};
  creature.figures = std::move(figures);
}

// A maximum that an entrant is given back brings only the hp that it had above the plain one.
void give_back_extra_hp(World& world, Creature& player, int raised_by) {
  const auto extra = std::ranges::find(world.extra_hp, player.handle, &ExtraHp::player);
  if (extra == world.extra_hp.end() || raised_by <= 0 || !player.is_alive()) return;
  const int max_hp = std::min(raised_by, extra->max_hp);
  const int hp = std::min(max_hp, extra->hp);
  player.hp -= max_hp - hp;
  extra->max_hp -= max_hp;
  extra->hp -= hp;
}

// Asks the extensions what the player's plain figures are from now on.
void rebase(World& world, const Creature& player) {
  if (!world.is_extended() && world.base_figures.empty()) return;
  const Figures from_content = figures_for(world, player.exp, player.chosen_skills);
  Figures decided = decide_figures(world, player.id, from_content);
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

Figures decide_figures(const World& world, ObjectId player, Figures from_content) {
  for (Extension* extension : world.extensions) extension->on_figures(world, player, from_content);
  return from_content;
}

Figures plain_figures(const World& world, const Creature& creature) {
  if (!creature.is_player()) return figures_of(*creature.mind.row);
  const auto base = world.base_figures.find(creature.handle);
  return base != world.base_figures.end()
             ? base->second
             : figures_for(world, creature.exp, creature.chosen_skills);
}

void set_figures(World& world, Creature& creature, Figures figures) {
  if (figures == creature.figures) return;
  const int raised_by = figures.hp - creature.figures.hp;
  replace_figures(world, creature, std::move(figures));
  give_back_extra_hp(world, creature, raised_by);
  creature.has_own_figures = true;
  world.announce({.kind = Event::Kind::figures, .who = creature.handle});
}

void refresh_figures(World& world, Creature& creature, const Figures& old_plain) {
  Figures figures = plain_figures(world, creature);
  const auto keep_change = [&]<class Number>(Number Figures::* figure, Number least, Number most) {
    const double change = static_cast<double>(creature.figures.*figure) - old_plain.*figure;
    figures.*figure = std::clamp<double>(figures.*figure + change, least, most);
  };
  if (creature.has_own_figures) {
    constexpr int most = content::limits::integer;
    keep_change(&Figures::hp, 1, most);
    keep_change(&Figures::attack, -most, most);
    keep_change(&Figures::mana, 0, most);
    keep_change(&Figures::speed, 0.0, double{content::limits::speed});
    keep_change(&Figures::mana_regen, 0.0, double{most});
  }
  replace_figures(world, creature, std::move(figures));
}

void reconsider_figures(World& world, Creature& player) {
  const Figures old_plain = plain_figures(world, player);
  rebase(world, player);
  if (plain_figures(world, player) == old_plain) return;
  refresh_figures(world, player, old_plain);
  world.announce({.kind = Event::Kind::figures, .who = player.handle});
}

void update_figures(World& world, Creature& player) {
  // The tick after a reload asks for every player.
  if (world.was_reloaded) return;
  const int hp = player.hp;
  reconsider_figures(world, player);
  player.hp = std::min(hp, player.figures.hp);
}

void add_mana(World& world, Creature& creature, double amount) {
  creature.mana = {std::clamp<double>(world.mana_of(creature) + amount, 0, creature.figures.mana),
                   world.tick};
  world.announce({.kind = Event::Kind::mana, .who = creature.handle});
}

void set_experience(World& world, Creature& player, std::int64_t exp) {
  const content::Level* level = world.content->level_for(exp);
  if (level == nullptr || level == world.content->level_for(player.exp)) {
    player.exp = exp;
    return;
  }
  const Figures old_plain = plain_figures(world, player);
  player.exp = exp;
  rebase(world, player);
  refresh_figures(world, player, old_plain);
  world.announce({.kind = Event::Kind::level, .who = player.handle, .amount = level->level});
}

void choose_skills(World& world, Creature& player, const ChosenSkills& chosen) {
  if (chosen == player.chosen_skills) return;
  player.chosen_skills = chosen;
  update_figures(world, player);
  player.figures.skills = plain_figures(world, player).skills;
  // What tells a client of its mana also lists its skills.
  world.announce({.kind = Event::Kind::mana, .who = player.handle});
}

}  // namespace troupe::world
