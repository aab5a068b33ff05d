#include "battle/scenario.hpp"

#include <algorithm>

#include "battle/encoding.hpp"
#include "battle/script.hpp"
#include "content/limits.hpp"
#include "extension/factory.hpp"
#include "extension/scenario_script.hpp"
#include "room/scenario.hpp"

namespace troupe::battle {
namespace {

namespace limits = content::limits;
using room::Field;

/// Reads the id of a row, which the table must have.
template <class Table>
std::uint32_t listed_id(const Field& field, const Table& table) {
  const auto id = static_cast<std::uint32_t>(field.integer(1, limits::id));
  if (!table.contains(id)) field.fail("there is no such row");
  return id;
}

template <class Table>
typename Table::mapped_type& new_row(Table& table) {
  const std::uint32_t id = table.empty() ? 1 : table.rbegin()->first + 1;
  return table[id] = {.id = id};
}

content::OperatorId read_operator(const Field& field, content::Bundle& content) {
  if (field.json().is_number()) return listed_id(field, content.operators);
  field.allow_only({"hp", "cost", "damage", "range", "shape", "interval_ticks", "interval_ms",
                    "interval_s", "refund"});
  content::Operator& row = new_row(content.operators);
  field.read("hp", row.hp, 1);
  field.read("cost", row.cost);
  field.read("damage", row.damage);
  field.read("range", row.range, limits::distance);
  field.read("interval", row.interval);
  field.read("refund", row.refund, 0, 100);
  if (const auto shape = field.find("shape")) {
    row.shape = static_cast<content::RangeShape>(shape->choice({"circle", "front", "line"}));
  }
  return row.id;
}

content::EnemyId read_enemy(const Field& field, content::Bundle& content) {
  if (const auto id = field.find("enemy")) {
    field.allow_only({"tick", "path", "enemy"});
    return listed_id(*id, content.enemies);
  }
  field.allow_only({"tick", "path", "hp", "speed", "damage", "range", "interval_ticks",
                    "interval_ms", "interval_s"});
  content::Enemy& row = new_row(content.enemies);
  field.read("hp", row.hp, 1);
  field.read("speed", row.speed, limits::speed);
  field.read("damage", row.damage);
  field.read("range", row.range, limits::distance);
  field.read("interval", row.interval);
  return row.id;
}

std::vector<content::Point> read_path(const Field& field) {
  std::vector<content::Point> path;
  for (const Field& point : field.items()) {
    const std::vector<Field> pair = point.items();
    if (pair.size() != 2) point.fail("must be [x, y]");
    path.push_back({pair[0].number(-limits::integer, limits::integer),
                    pair[1].number(-limits::integer, limits::integer)});
  }
  if (path.empty()) field.fail("must have a point");
  return path;
}

// Replaces `list` if the room has the key `many` with a list, or the key `one` with a single item.
template <class List, class Read>
void read_list(const Field& room, const char* one, const char* many, List& list, Read read) {
  if (const auto only = room.find(one)) list = {read(*only)};
  if (room.find(many)) list.clear();
  for (const Field& item : room.items(many)) list.push_back(read(item));
}

void read_lists(const Field& room, content::BattleLayout& layout, content::Bundle& content) {
  read_list(room, "deploy_row", "deploy_rows", layout.deploy_rows,
            [](const Field& row) { return static_cast<int>(row.integer(-limits::integer)); });
  read_list(room, "path", "paths", layout.paths, read_path);
  if (layout.paths.empty()) room.fail("'path' is missing");
  read_list(room, "operator", "operators", layout.operators,
            [&](const Field& kind) { return read_operator(kind, content); });
  read_list(room, "enemy", "enemies", layout.arrivals, [&](const Field& enemy) {
    int path = 1;
    enemy.read("path", path, 1, layout.paths.size());
    return content::EnemyArrival{Duration::of_ticks(enemy["tick"].integer()),
                                 read_enemy(enemy, content), static_cast<std::size_t>(path - 1)};
  });
}

void read_battle_layout(const Field& room, content::BattleLayout& layout,
                        content::Bundle& content) {
  room.allow_only({"kind",       "blueprint", "tick_ms",       "tick_hz", "map",
                   "size",       "seed",      "deploy_rows",   "path",    "paths",
                   "operator",   "operators", "enemies",       "base_hp", "cost",
                   "cost_regen", "max_cost",  "max_operators", "score",   "rewards"});
  read_lists(room, layout, content);
  room.read("base_hp", layout.base_hp, 1);
  room.read("cost", layout.cost);
  room.read("cost_regen", layout.cost_regen, limits::integer);
  room.read("max_cost", layout.max_cost);
  room.read("max_operators", layout.max_operators);
  if (const auto score = room.find("score")) layout.score = score->integer();
  if (const auto rewards = room.find("rewards")) layout.rewards = rewards->amounts();
}

struct ScenarioInput {
  Deployment deployment;
  bool retreats = false;  ///< The operator on the deployment's cell retreats instead.
};

ScenarioInput read_input(const Field& field, const content::BattleLayout& layout) {
  if (const auto cell = field.find("retreat")) {
    field.allow_only({"tick", "retreat"});
    return {{cell->cell()}, true};
  }
  field.allow_only({"tick", "deploy", "facing", "operator", "retreat"});
  Deployment deployment{field["deploy"].cell()};
  if (const auto facing = field.find("facing")) deployment.facing = facing->direction();
  if (const auto place = field.find("operator")) {
    deployment.kind = layout.operators[place->integer(1, layout.operators.size()) - 1];
  }
  return {deployment};
}

const char* apply_input(BattleImpl& battle, const ScenarioInput& input) {
  if (!input.retreats) return deploy(battle, input.deployment);
  const auto unit = std::ranges::find(battle.operators, input.deployment.cell, &Operator::cell);
  return retreat(battle, unit == battle.operators.end() ? ObjectId::none : unit->id);
}

}  // namespace

void simulate(const room::Scenario& scenario, const ExtensionFactory& factory) {
  extension::check_scenario_keys(room::Field(scenario.file));
  room::ScenarioRunner runner(
      scenario, {"deploy", "retreat", "refused", "fall", "kill", "leak", "settle", "print"}, 200);
  const auto content = std::make_shared<content::Bundle>(*scenario.content);
  read_battle_layout(runner.room, runner.blueprint.battle, *content);
  BattleImpl battle(content, runner.blueprint, runner.blueprint.tick_length());
  const auto extension = extension::make_extension(factory, runner.blueprint);
  if (extension) battle.extensions.push_back(extension.get());
  extension::ScenarioScript<Script, BattleImpl> game_script(battle, runner.seed);

  runner.run([&](const Field& input) { return read_input(input, battle.layout()); },
             [&](Tick tick, const auto& inputs, nlohmann::ordered_json& events) {
               game_script.begin_tick(tick);
               begin_tick(battle, tick);
               for (const ScenarioInput& input : inputs) apply_input(battle, input);
               end_tick(battle);
               report_events(battle, events);
               if (extension) extension->report_events(battle, events);
               game_script.end_tick(events);
             });
}

}  // namespace troupe::battle
