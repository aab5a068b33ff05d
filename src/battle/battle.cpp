#include "battle/battle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "battle/extension.hpp"
#include "combat/rates.hpp"

namespace troupe::battle {
namespace {

combat::Position position_of(const Operator& unit) {
  return {static_cast<double>(unit.cell.x), static_cast<double>(unit.cell.y)};
}

// One product rather than a running sum, so that no error builds up.
void walk(const Battle& battle, Enemy& enemy) {
  const Tick now = battle.is_over() ? battle.ended_at : battle.tick;
  enemy.route.go_to(
      combat::gain_in(now - enemy.entered_at + 1, battle.tick_length, enemy.row->speed));
}

bool waits_for_first_operator(const Battle& battle) {
  return battle.operator_ids.last_serial == 0 &&
         battle.tick <= battle.layout().wait.in_ticks(battle.tick_length);
}

void move_enemies(Battle& battle) {
  if (waits_for_first_operator(battle)) battle.waited = battle.tick;
  for (Enemy& enemy : battle.enemies) walk(battle, enemy);
  while (battle.entered < battle.schedule.size() &&
         battle.entry_tick(battle.schedule[battle.entered]) <= battle.tick) {
    battle.enemies.push_back(battle.enemy(battle.schedule[battle.entered++]));
  }
  if (!std::ranges::is_sorted(battle.enemies, {}, &Enemy::number)) {
    std::ranges::sort(battle.enemies, {}, &Enemy::number);
  }
}

bool reaches(const Operator& unit, combat::Position target) {
  if (!combat::within(unit.row->range, position_of(unit), target)) return false;
  if (unit.row->shape == content::RangeShape::circle) return true;
  const grid::Cell forward = grid::neighbour({}, unit.facing);
  const double x = target.x - unit.cell.x;
  const double y = target.y - unit.cell.y;
  const double ahead = x * forward.x + y * forward.y;
  const double aside = std::abs(x * forward.y - y * forward.x);
  return ahead >= -combat::tolerance &&
         (unit.row->shape == content::RangeShape::front || aside <= 0.5 + combat::tolerance);
}

int damage_of(const Battle& battle, const Operator& by, const Enemy& victim) {
  int damage = by.row->damage;
  for (Extension* extension : battle.extensions) {
    damage = std::max(0, extension->on_enemy_damage(battle, victim, by, damage));
  }
  return damage;
}

int damage_of(const Battle& battle, const Enemy& by, const Operator& victim) {
  int damage = by.row->damage;
  for (Extension* extension : battle.extensions) {
    damage = std::max(0, extension->on_operator_damage(battle, victim, by, damage));
  }
  return damage;
}

void attack_enemies(Battle& battle, Operator& unit) {
  if (!unit.attacks.is_due(battle.tick)) return;
  int attacks = 0;  // They are spent only if there is someone to hit.
  for (Enemy& enemy : battle.enemies) {
    if (enemy.hp == 0 || !reaches(unit, enemy.route.position())) continue;
    if (attacks == 0) {
      attacks = unit.attacks.advance(battle.tick, unit.row->interval, battle.tick_length);
    }
    for (int made = 0; made < attacks && enemy.hp > 0; ++made) {
      enemy.hp = std::max(0, enemy.hp - damage_of(battle, unit, enemy));
    }
  }
}

// The nearest operator if it is in range, or else the end of the list.
std::vector<Operator>::iterator target_of(Battle& battle, const Enemy& enemy) {
  const combat::Position at = enemy.route.position();
  const auto nearest = std::ranges::min_element(battle.operators, {}, [&](const Operator& unit) {
    return combat::distance_squared(at, position_of(unit));
  });
  const bool is_in_range = nearest != battle.operators.end() &&
                           combat::within(enemy.row->range, at, position_of(*nearest));
  return is_in_range ? nearest : battle.operators.end();
}

void fight_back(Battle& battle, Enemy& enemy) {
  if (enemy.hp == 0 || enemy.row->damage == 0 || !enemy.attacks.is_due(battle.tick)) return;
  auto target = target_of(battle, enemy);
  if (target == battle.operators.end()) return;
  const int attacks = enemy.attacks.advance(battle.tick, enemy.row->interval, battle.tick_length);
  for (int made = 0; made < attacks && target != battle.operators.end(); ++made) {
    target->hp -= damage_of(battle, enemy, *target);
    if (target->hp > 0) continue;
    battle.events.push_back({.kind = Event::Kind::fall,
                             .id = bits_of(target->id),
                             .cell = target->cell,
                             .row = target->row->id});
    battle.operators.erase(target);
    target = target_of(battle, enemy);
  }
}

void remove_enemies(Battle& battle) {
  for (const Enemy& enemy : battle.enemies) {
    if (enemy.hp > 0) continue;
    battle.events.push_back({.kind = Event::Kind::kill, .id = enemy.number, .row = enemy.row->id});
  }
  for (const Enemy& enemy : battle.enemies) {
    if (enemy.hp == 0 || !enemy.route.is_at_end()) continue;
    battle.base_hp = std::max(0, battle.base_hp - 1);
    battle.events.push_back(
        {.kind = Event::Kind::leak, .id = enemy.number, .left = battle.base_hp});
  }
  std::erase_if(battle.enemies,
                [](const Enemy& enemy) { return enemy.hp == 0 || enemy.route.is_at_end(); });
}

// The hook may add events.
void report_deaths(Battle& battle) {
  for (std::size_t heard = 0; heard < battle.events.size();) {
    const Event event = battle.events[heard++];
    if (event.kind == Event::Kind::kill || event.kind == Event::Kind::fall) {
      for (Extension* extension : battle.extensions) extension->on_death(battle, event);
    }
  }
}

}  // namespace

Battle::Battle(content::SharedBundle bundle, const content::Blueprint& plan, TickLength length)
    : content(std::move(bundle)),
      blueprint(&plan),
      tick_length(length),
      tick_ms(length.ms),
      cost_millionths(plan.battle.cost * million),
      base_hp(plan.battle.base_hp),
      schedule(plan.battle.arrivals.size()) {
  std::iota(schedule.begin(), schedule.end(), 1);
  std::ranges::sort(schedule, {}, [&](std::uint32_t number) { return entry_tick(number); });
}

Tick Battle::entry_tick(std::uint32_t number) const {
  return waited + std::max<Tick>(1, layout().arrivals.at(number - 1).at.in_ticks(tick_length));
}

Enemy Battle::enemy(std::uint32_t number) const {
  const content::EnemyArrival& arrival = layout().arrivals.at(number - 1);
  const content::Enemy& row = content->enemies.at(arrival.enemy);
  Enemy enemy{.number = number,
              .hp = row.hp,
              .row = &row,
              .entered_at = entry_tick(number),
              .route = Route(layout().paths.at(arrival.path))};
  walk(*this, enemy);
  return enemy;
}

void begin_tick(Battle& battle, Tick tick) {
  battle.events.clear();
  battle.tick = tick;
  if (battle.is_over()) return;
  const double exact_ms = static_cast<double>(battle.tick_length.microseconds()) / 1000;
  gain_cost(battle, std::llround(battle.layout().cost_regen * exact_ms * 1000));
  for (Extension* extension : battle.extensions) extension->begin_tick(battle);
}

void end_tick(Battle& battle) {
  if (battle.is_over()) return;
  move_enemies(battle);
  for (Operator& unit : battle.operators) attack_enemies(battle, unit);
  for (Enemy& enemy : battle.enemies) fight_back(battle, enemy);
  for (Extension* extension : battle.extensions) extension->end_tick(battle);
  remove_enemies(battle);
  if (!battle.extensions.empty()) report_deaths(battle);
  if (battle.base_hp > 0 && (!battle.enemies.empty() || battle.entered < battle.schedule.size())) {
    return;
  }
  battle.ended_at = battle.tick;
  battle.events.push_back({Event::Kind::settle});
}

Enemy* find_enemy(Battle& battle, std::uint32_t number) {
  const auto found = std::ranges::lower_bound(battle.enemies, number, {}, &Enemy::number);
  const bool is_there = found != battle.enemies.end() && found->number == number && found->hp > 0;
  return is_there ? &*found : nullptr;
}

Outcome outcome_of(const Battle& battle) {
  const Tick ticks = battle.ended_at - battle.waited;
  const auto seconds = static_cast<std::uint32_t>(battle.tick_length.ms_at(ticks) / 1000);
  Outcome outcome{.result = "lose", .seconds = seconds};
  if (battle.base_hp > 0)
    outcome = {"win", battle.layout().score, seconds, battle.layout().rewards};
  for (Extension* extension : battle.extensions) extension->on_settlement(battle, outcome);
  return outcome;
}

}  // namespace troupe::battle
