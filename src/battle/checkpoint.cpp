#include "battle/encoding.hpp"
#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "troupe/wire.hpp"

namespace troupe::battle {
namespace {

namespace checked = room::checked;

template <class Builder>
void save_attacks(RepeatTimer attacks, Builder out) {
  out.setReadyAt(attacks.due);
  out.setRemainderUs(attacks.remainder_us);
}

template <class Reader>
RepeatTimer restored_attacks(const BattleImpl& battle, Reader in) {
  return {in.getReadyAt(),
          checked::within(in.getRemainderUs(), 0, battle.tick_length.microseconds() - 1)};
}

void save_operator(const Operator& unit, stored::battle::Operator::Builder out) {
  out.setId(bits_of(unit.id));
  out.setKind(unit.row->id);
  out.setX(unit.cell.x);
  out.setY(unit.cell.y);
  out.setHp(unit.hp);
  out.setFacing(static_cast<std::uint8_t>(unit.facing));
  save_attacks(unit.attacks, out);
}

void save_enemy(const Enemy& enemy, stored::battle::Enemy::Builder out) {
  out.setNumber(enemy.number);
  out.setHp(enemy.hp);
  save_attacks(enemy.attacks, out);
}

}  // namespace

void save(const BattleImpl& battle, stored::battle::Battle::Builder out) {
  out.setCostMillionths(battle.cost_millionths);
  out.setBaseHp(battle.base_hp);
  out.setEntered(battle.entered);
  out.setLastOperatorSerial(battle.operator_ids.last_serial);
  out.setWaited(battle.waited);
  out.setEndedAt(battle.ended_at);
  out.setRedeployedReadyAt(battle.redeployed_ready_at);
  room::write_each(out.initOperators(battle.operators.size()), battle.operators, save_operator);
  room::write_each(out.initEnemies(battle.enemies.size()), battle.enemies, save_enemy);
  room::write_each(out.initRosters(battle.allowed_operators.size()), battle.allowed_operators,
                   [](const auto& allowed, auto entry) {
                     entry.setPlayer(bits_of(allowed.first));
                     const auto& ids = allowed.second;
                     entry.initLoadout().setOperators(kj::arrayPtr(ids.data(), ids.size()));
                   });
}

void restore(BattleImpl& battle, stored::battle::Battle::Reader in) {
  battle.cost_millionths = checked::size(in.getCostMillionths());
  battle.base_hp = checked::count(in.getBaseHp());
  battle.entered = in.getEntered();
  battle.operator_ids = {in.getLastOperatorSerial()};
  battle.waited = checked::size(in.getWaited());
  battle.ended_at = checked::size(in.getEndedAt());
  battle.redeployed_ready_at = checked::size(in.getRedeployedReadyAt());
  for (const auto unit : in.getOperators()) {
    battle.operators.push_back({.id = ObjectId{unit.getId()},
                                .row = &battle.content->operators.at(unit.getKind()),
                                .cell = checked::cell(unit.getX(), unit.getY()),
                                .facing = checked::direction(unit.getFacing()),
                                .hp = checked::count(unit.getHp()),
                                .attacks = restored_attacks(battle, unit)});
  }
  for (const auto allowed : in.getRosters()) {
    battle.allowed_operators[ObjectId{allowed.getPlayer()}] =
        room::optional_list(allowed.getLoadout().hasOperators(),
                            allowed.getLoadout().getOperators())
            .value();
  }
  for (const auto saved : in.getEnemies()) {
    Enemy& enemy = battle.enemies.emplace_back(battle.make_enemy(saved.getNumber()));
    enemy.hp = checked::count(saved.getHp());
    enemy.attacks = restored_attacks(battle, saved);
  }
}

}  // namespace troupe::battle
