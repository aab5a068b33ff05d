// Deploying and retreating operators, and the cost that pays for them.

#include <algorithm>

#include "battle/battle.hpp"

namespace troupe::battle {
namespace {

const content::Operator* find_offered_operator(const BattleImpl& battle,
                                               const Deployment& deployment) {
  const auto& offered = battle.layout().operators;
  const auto allowed = battle.allowed_operators.find(deployment.player);
  const auto found = std::ranges::find_if(offered, [&](content::OperatorId kind) {
    return (deployment.kind == 0 || deployment.kind == kind) &&
           (allowed == battle.allowed_operators.end() ||
            std::ranges::count(allowed->second, kind) > 0);
  });
  return found == offered.end() ? nullptr : &battle.content->operators.at(*found);
}

const char* check_deployment(const Battle& battle, grid::Cell cell, const content::Operator* row) {
  const content::BattleLayout& layout = battle.layout();
  if (battle.is_over()) return refusal::battle_over;
  if (row == nullptr) return refusal::unknown_operator;
  if (!battle.blueprint->map->is_floor(cell) ||
      std::ranges::count(layout.deploy_rows, cell.y) == 0) {
    return refusal::not_deployable;
  }
  if (std::ssize(battle.operators) >= layout.max_operators) return refusal::operator_limit;
  if (std::ranges::count(battle.operators, cell, &Operator::cell) > 0) return refusal::occupied;
  return battle.cost() < row->cost ? refusal::not_enough_cost : nullptr;
}

const char* refuse(Battle& battle, const char* reason) {
  impl(battle).events.push_back({.kind = Event::Kind::refused, .reason = reason});
  return reason;
}

}  // namespace

const char* deploy(Battle& battle, const Deployment& deployment) {
  const content::Operator* row = find_offered_operator(impl(battle), deployment);
  if (const char* reason = check_deployment(battle, deployment.cell, row)) {
    return refuse(battle, reason);
  }
  const ObjectId id =
      impl(battle).operator_ids.allocate(ObjectType::battle_operator, [&](ObjectId taken) {
        return std::ranges::count(battle.operators, taken, &Operator::id) > 0;
      });
  battle.cost_millionths -= row->cost * Battle::million;
  battle.operators.push_back({id,
                              row,
                              deployment.cell,
                              deployment.facing,
                              row->hp,
                              {.due = impl(battle).redeployed_ready_at}});
  impl(battle).events.push_back({Event::Kind::deploy, bits_of(id), deployment.cell, battle.cost()});
  return nullptr;
}

const char* retreat(Battle& battle, ObjectId id) {
  if (battle.is_over()) return refuse(battle, refusal::battle_over);
  const auto leaving = std::ranges::find(battle.operators, id, &Operator::id);
  if (leaving == battle.operators.end()) return refuse(battle, refusal::no_operator);
  const std::int64_t refund = std::int64_t{leaving->row->cost} * leaving->row->refund / 100;
  gain_cost(battle, refund * Battle::million);
  impl(battle).events.push_back({Event::Kind::retreat, bits_of(id), leaving->cell, battle.cost()});
  impl(battle).redeployed_ready_at =
      std::max(impl(battle).redeployed_ready_at, leaving->attacks.due);
  battle.operators.erase(leaving);
  return nullptr;
}

void gain_cost(Battle& battle, std::int64_t millionths) {
  const std::int64_t max = std::max(battle.layout().max_cost, battle.layout().cost);
  battle.cost_millionths =
      std::clamp<std::int64_t>(battle.cost_millionths + millionths, 0, max * Battle::million);
}

}  // namespace troupe::battle
