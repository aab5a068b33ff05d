// The order of a battle's tick: enemies walk, both sides attack, and the dead are removed.

#include "battle/battle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "battle/path.hpp"
#include "combat/rates.hpp"
#include "core/invariant.hpp"

namespace troupe::battle {
namespace {

combat::Position position_of(const Operator& unit) {
  return {static_cast<double>(unit.cell.x), static_cast<double>(unit.cell.y)};
}

// The distance is one product and not a running sum, so that rounding errors do not add up.
void walk(const BattleImpl& battle, Enemy& enemy) {
  const Tick now = battle.is_over() ? battle.ended_at : battle.tick;
  walk_to(enemy, combat::gain_in(now - enemy.entered_at + 1, battle.tick_length, enemy.row->speed));
}

bool waits_for_first_operator(const BattleImpl& battle) {
  return battle.operator_ids.last_serial == 0 &&
         battle.tick <= battle.layout().wait.in_ticks(battle.tick_length);
}

void move_enemies(BattleImpl& battle) {
  if (waits_for_first_operator(battle)) battle.waited = battle.tick;
  for (Enemy& enemy : battle.enemies) walk(battle, enemy);
  while (battle.entered < battle.schedule.size() &&
         battle.entry_tick(battle.schedule[battle.entered]) <= battle.tick) {
    battle.enemies.push_back(battle.make_enemy(battle.schedule[battle.entered++]));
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

int damage_of(const BattleImpl& battle, const Operator& by, const Enemy& victim) {
  int damage = by.row->damage;
  for (Extension* extension : battle.extensions) {
    damage = std::max(0, extension->on_enemy_damage(battle, victim, by, damage));
  }
  return damage;
}

int damage_of(const BattleImpl& battle, const Enemy& by, const Operator& victim) {
  int damage = by.row->damage;
  for (Extension* extension : battle.extensions) {
    damage = std::max(0, extension->on_operator_damage(battle, victim, by, damage));
  }
  return damage;
}

void attack_enemies(BattleImpl& battle, Operator& unit) {
  if (!unit.attacks.is_due(battle.tick)) return;
  int attacks = 0;  // The timer advances only if there is an enemy to hit.
  for (Enemy& enemy : battle.enemies) {
    if (enemy.hp == 0 || !reaches(unit, enemy.position)) continue;
    if (attacks == 0) {
      attacks = unit.attacks.advance(battle.tick, unit.row->interval, battle.tick_length);
    }
    for (int made = 0; made < attacks && enemy.hp > 0; ++made) {
      enemy.hp = std::max(0, enemy.hp - damage_of(battle, unit, enemy));
    }
  }
}

// Returns the nearest operator if it is in range, or else the end of the list.
std::vector<Operator>::iterator target_of(BattleImpl& battle, const Enemy& enemy) {
  const combat::Position at = enemy.position;
  const auto nearest = std::ranges::min_element(battle.operators, {}, [&](const Operator& unit) {
    return combat::distance_squared(at, position_of(unit));
  });
  const bool is_in_range = nearest != battle.operators.end() &&
                           combat::within(enemy.row->range, at, position_of(*nearest));
  return is_in_range ? nearest : battle.operators.end();
}

void fight_back(BattleImpl& battle, Enemy& enemy) {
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

void remove_enemies(BattleImpl& battle) {
  for (const Enemy& enemy : battle.enemies) {
    if (enemy.hp > 0) continue;
    battle.events.push_back({.kind = Event::Kind::kill, .id = enemy.number, .row = enemy.row->id});
  }
  for (const Enemy& enemy : battle.enemies) {
    if (enemy.hp == 0 || !is_at_path_end(enemy)) continue;
    battle.base_hp = std::max(0, battle.base_hp - 1);
    battle.events.push_back(
        {.kind = Event::Kind::leak, .id = enemy.number, .left = battle.base_hp});
  }
  std::erase_if(battle.enemies,
                [](const Enemy& enemy) { return enemy.hp == 0 || is_at_path_end(enemy); });
}

// This loop uses an index because the hook may add events.
void dispatch_deaths(BattleImpl& battle) {
  for (std::size_t index = 0; index < battle.events.size();) {
    const Event event = battle.events[index++];
    if (event.kind == Event::Kind::kill || event.kind == Event::Kind::fall) {
      for (Extension* extension : battle.extensions) extension->on_death(battle, event);
    }
  }
}

}  // namespace

Battle::Battle(content::SharedBundle bundle, const content::Blueprint& row, TickLength length)
    : content(std::move(bundle)),
      blueprint(&row),
      tick_length(length),
      tick_ms(length.ms),
      cost_millionths(row.battle.cost * million),
      base_hp(row.battle.base_hp) {}

std::uint32_t Battle::enemies_to_come() const {
  return impl(*this).schedule.size() - impl(*this).entered;
}

BattleImpl::BattleImpl(content::SharedBundle bundle, const content::Blueprint& row,
                       TickLength length)
    : Battle(std::move(bundle), row, length), schedule(row.battle.arrivals.size()) {
  std::iota(schedule.begin(), schedule.end(), 1);
  std::ranges::sort(schedule, {}, [&](std::uint32_t number) { return entry_tick(number); });
}

Tick BattleImpl::entry_tick(std::uint32_t number) const {
  return waited + std::max<Tick>(1, layout().arrivals.at(number - 1).at.in_ticks(tick_length));
}

Enemy BattleImpl::make_enemy(std::uint32_t number) const {
  const content::EnemyArrival& arrival = layout().arrivals.at(number - 1);
  const content::Enemy& row = content->enemies.at(arrival.enemy);
  Enemy enemy{.number = number,
              .hp = row.hp,
              .row = &row,
              .entered_at = entry_tick(number),
              .path_ahead = layout().paths.at(arrival.path)};
  walk(*this, enemy);
  return enemy;
}

void begin_tick(BattleImpl& battle, Tick tick) {
  battle.events.clear();
  battle.tick = tick;
  if (battle.is_over()) return;
  const double exact_ms = static_cast<double>(battle.tick_length.microseconds()) / 1000;
  gain_cost(battle, std::llround(battle.layout().cost_regen * exact_ms * 1000));
  for (Extension* extension : battle.extensions) extension->begin_tick(battle);
}

void end_tick(BattleImpl& battle) {
  if (battle.is_over()) return;
  move_enemies(battle);
  for (Operator& unit : battle.operators) attack_enemies(battle, unit);
  for (Enemy& enemy : battle.enemies) fight_back(battle, enemy);
  for (Extension* extension : battle.extensions) extension->end_tick(battle);
  remove_enemies(battle);
  if (!battle.extensions.empty()) dispatch_deaths(battle);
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

Outcome outcome_of(const BattleImpl& battle) {
  check_invariant(battle.is_over(), "only a battle that is over has an outcome");
  const Tick ticks = battle.ended_at - battle.waited;
  const auto seconds = static_cast<std::uint32_t>(battle.tick_length.ms_at(ticks) / 1000);
  Outcome outcome{.result = "lose", .seconds = seconds};
  if (battle.base_hp > 0)
    outcome = {"win", battle.layout().score, seconds, battle.layout().rewards};
  for (Extension* extension : battle.extensions) extension->on_settlement(battle, outcome);
  return outcome;
}

}  // namespace troupe::battle
