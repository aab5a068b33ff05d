#include <algorithm>
#include <set>

#include "battle/encoding.hpp"
#include "troupe/wire.hpp"

namespace troupe::battle {
namespace {

using wire::battle::Scene;

// Writes the columns that operators and enemies have in common.
void describe_unit(const BattleImpl& battle, const auto& row, auto out) {
  out.setId(row.id);
  out.setName(row.name);
  out.setHp(row.hp);
  out.setDamage(row.damage);
  out.setRange(row.range);
  out.setIntervalTicks(std::max<Tick>(1, row.interval.in_ticks(battle.tick_length)));
  out.setIntervalMs(static_cast<double>(row.interval.as_interval_us(battle.tick_length)) / 1000);
}

void describe_path(const std::vector<content::Point>& path, Scene::Path::Builder out) {
  room::write_each(out.initPoints(path.size()), path, [](content::Point point, auto entry) {
    entry.setX(point.x);
    entry.setY(point.y);
  });
}

void describe_operators(const BattleImpl& battle, Scene::Builder scene) {
  const auto& kinds = battle.layout().operators;
  room::write_each(scene.initOperators(kinds.size()), kinds, [&](auto id, auto out) {
    const content::Operator& row = battle.content->operators.at(id);
    describe_unit(battle, row, out);
    out.setCost(row.cost);
    out.setShape(static_cast<Scene::Shape>(row.shape));
    out.setRefund(row.refund);
  });
}

void describe_enemies(const BattleImpl& battle, Scene::Builder scene) {
  std::set<content::EnemyId> kinds;
  for (const content::EnemyArrival& arrival : battle.layout().arrivals) kinds.insert(arrival.enemy);
  room::write_each(scene.initEnemies(kinds.size()), kinds, [&](auto id, auto out) {
    const content::Enemy& row = battle.content->enemies.at(id);
    describe_unit(battle, row, out);
    out.setSpeed(row.speed);
  });
}

void write_operator(const Operator& unit, wire::battle::Operator::Builder out) {
  out.setId(bits_of(unit.id));
  out.setKind(unit.row->id);
  out.setFacing(room::to_wire(unit.facing));
  out.setX(unit.cell.x);
  out.setY(unit.cell.y);
  out.setHp(unit.hp);
}

void write_enemy(const Enemy& enemy, wire::battle::Enemy::Builder out) {
  out.setId(enemy.number);
  out.setKind(enemy.row->id);
  out.setHp(enemy.hp);
  out.setX(static_cast<float>(enemy.position.x));
  out.setY(static_cast<float>(enemy.position.y));
}

// Refusals and the settlement travel in messages of their own.
bool goes_in_frames(const Event& event) {
  return event.kind < Event::Kind::refused;
}

}  // namespace

void write_scene(const BattleImpl& battle, Scene::Builder scene) {
  const content::BattleLayout& layout = battle.layout();
  room::write_terrain(*battle.blueprint->map, scene.initTerrain());
  scene.setDeployRows(kj::arrayPtr(layout.deploy_rows.data(), layout.deploy_rows.size()));
  room::write_each(scene.initPaths(layout.paths.size()), layout.paths, describe_path);
  describe_operators(battle, scene);
  describe_enemies(battle, scene);
  scene.setBaseHp(layout.base_hp);
  scene.setMaxOperators(layout.max_operators);
  scene.setCostPerSecond(layout.cost_regen);
  scene.setMaxCost(std::max(layout.max_cost, layout.cost));
}

void write_snapshot(const BattleImpl& battle, wire::battle::Snapshot::Builder snapshot) {
  snapshot.setCost(battle.cost());
  snapshot.setBaseHp(battle.base_hp);
  snapshot.setEnemiesToCome(battle.enemies_to_come());
  room::write_each(snapshot.initOperators(battle.operators.size()), battle.operators,
                   write_operator);
  room::write_each(snapshot.initEnemies(battle.enemies.size()), battle.enemies, write_enemy);
}

void write_frame(const BattleImpl& battle, wire::battle::Frame::Builder frame) {
  write_snapshot(battle, frame.initState());
  const auto count = std::ranges::count_if(battle.events, goes_in_frames);
  if (count == 0) return;
  auto list = frame.initEvents(count);
  unsigned index = 0;
  for (const Event& event : battle.events) {
    if (!goes_in_frames(event)) continue;
    auto out = list[index++];
    out.setKind(static_cast<wire::battle::Event::Kind>(event.kind));
    out.setId(event.id);
  }
}

}  // namespace troupe::battle
