#include "battle/script.hpp"

#include <fmt/format.h>

#include "content/limits.hpp"
#include "extension/binding.hpp"
#include "lua/library.hpp"
#include "room/requests.hpp"
#include "script/calls.hpp"

namespace troupe::battle {
namespace {

using extension::charge;
using extension::put_integer;

// What these cost, in Lua instructions.
constexpr std::int64_t work_of_a_call = 40;
constexpr std::int64_t work_of_a_table = 150;
constexpr std::int64_t work_of_a_listed_id = 4;

int read_field(lua_State* state) {
  const Battle& battle = Script::state_for_reading(state);
  charge(state, work_of_a_table);
  lua_createtable(state, 0, 4);
  put_integer(state, "cost", battle.cost());
  put_integer(state, "base_hp", battle.base_hp);
  put_integer(state, "enemies_to_come", battle.enemies_to_come());
  extension::put_flag(state, "is_over", battle.is_over());
  return 1;
}

std::uint32_t id_of(const Enemy& enemy) {
  return enemy.number;
}

std::uint32_t id_of(const Operator& unit) {
  return bits_of(unit.id);
}

template <auto Side>
int read_ids(lua_State* state) {
  const auto& units = Script::state_for_reading(state).*Side;
  charge(state, work_of_a_call + work_of_a_listed_id * std::ssize(units));
  lua_newtable(state);
  for (lua_Integer place = 1; const auto& unit : units) {
    if (unit.hp <= 0) continue;
    lua_pushinteger(state, id_of(unit));
    lua_rawseti(state, -2, place++);
  }
  return 1;
}

void push_unit(lua_State* state, const auto& unit) {
  lua_createtable(state, 0, 8);
  put_integer(state, "id", id_of(unit));
  put_integer(state, "kind", unit.row->id);
  extension::put_text(state, "name", unit.row->name);
  put_integer(state, "hp", unit.hp);
  put_integer(state, "max_hp", unit.row->hp);
}

int read_enemy(lua_State* state) {
  Battle& battle = Script::state_for_reading(state);
  charge(state, work_of_a_table);
  const Enemy* enemy = find_enemy(battle, extension::id_at(state, 2, "an enemy's id"));
  if (enemy == nullptr) return extension::push_id(state, 0);
  push_unit(state, *enemy);
  extension::put_number(state, "x", enemy->position.x);
  extension::put_number(state, "y", enemy->position.y);
  return 1;
}

int read_operator_of(lua_State* state) {
  const Battle& battle = Script::state_for_reading(state);
  charge(state, work_of_a_table + std::ssize(battle.operators) / 4);
  const ObjectId id{extension::id_at(state, 2, "an operator's id")};
  const auto unit = std::ranges::find(battle.operators, id, &Operator::id);
  if (unit == battle.operators.end()) return extension::push_id(state, 0);
  push_unit(state, *unit);
  put_integer(state, "x", unit->cell.x);
  put_integer(state, "y", unit->cell.y);
  extension::put_text(state, "facing", extension::name_of(unit->facing));
  return 1;
}

int add_cost(lua_State* state) {
  constexpr int max = content::limits::integer;
  Battle& battle = Script::state_for_writing(state);
  charge(state, work_of_a_call);
  const double amount = extension::number_at(state, 2, "amount", -max, max);
  if (!battle.is_over()) gain_cost(battle, std::llround(amount * Battle::million));
  return 0;
}

int hurt_enemy(lua_State* state) {
  Battle& battle = Script::state_for_writing(state);
  charge(state, work_of_a_call);
  Enemy* enemy = find_enemy(battle, extension::id_at(state, 2, "an enemy's id"));
  const int amount = extension::hp_at(state, 3, "amount");
  if (enemy == nullptr || battle.is_over()) return extension::push_id(state, 0);
  const int hp_lost = std::min(enemy->hp, amount);
  enemy->hp -= hp_lost;
  lua_pushinteger(state, hp_lost);
  return 1;
}

}  // namespace

void Script::add_methods(lua_State* lua, int room_methods, int /*player_methods*/) const {
  lua_pushvalue(lua, room_methods);
  script::add_methods(lua, {{"field", read_field},
                            {"enemies", read_ids<&Battle::enemies>},
                            {"operators", read_ids<&Battle::operators>},
                            {"enemy", read_enemy},
                            {"operator", read_operator_of},
                            {"add_cost", add_cost},
                            {"hurt_enemy", hurt_enemy},
                            {"travel", extension::travel}});
  lua_pop(lua, 1);
}

int Script::run_damage_hook(const char* hook, std::uint32_t victim, std::uint32_t by,
                            int damage) const {
  if (!has({"", hook})) return damage;
  const auto push = [&](lua_State* lua) {
    charge(lua, work_of_a_call);
    extension::push_id(lua, victim);
    extension::push_id(lua, by);
    lua_pushinteger(lua, damage);
    return 3;
  };
  run_read_only(hook, push, [&](lua_State* lua) {
    damage = static_cast<int>(extension::damage_on_top(lua, damage, content::limits::integer));
  });
  return damage;
}

int Script::on_enemy_damage(const Battle& /*battle*/, const Enemy& victim, const Operator& by,
                            int damage) {
  return run_damage_hook("enemy_damage", id_of(victim), id_of(by), damage);
}

int Script::on_operator_damage(const Battle& /*battle*/, const Operator& victim, const Enemy& by,
                               int damage) {
  return run_damage_hook("operator_damage", id_of(victim), id_of(by), damage);
}

void Script::on_death(Battle& /*battle*/, Event death) {
  host().run({"", "death"}, [&](lua_State* lua) {
    charge(lua, work_of_a_call);
    extension::push_id(lua, death.id);
    lua_pushstring(lua, death.kind == Event::Kind::kill ? "enemy" : "operator");
    extension::push_id(lua, death.row);
    return 3;
  });
}

void Script::on_settlement(const Battle& /*battle*/, Outcome& outcome) const {
  if (!settled_) {
    const auto push = [&](lua_State* lua) {
      lua_createtable(lua, 0, 4);
      extension::put_text(lua, "result", outcome.result);
      put_integer(lua, "score", outcome.score);
      put_integer(lua, "seconds", outcome.seconds);
      extension::push_amounts(lua, outcome.rewards);
      lua_setfield(lua, -2, "rewards");
      extension::keep_last_argument(lua, 1);
      return 1;
    };
    run_read_only("settle", push, [&](lua_State* lua) { read_outcome(lua, outcome); });
    settled_ = outcome;
  }
  outcome = *settled_;
}

// If any field is wrong, the whole outcome stays as it was.
void Script::read_outcome(lua_State* lua, Outcome& outcome) const {
  Outcome changed{.seconds = outcome.seconds};
  script::for_each_entry(lua, lua_isnil(lua, -1) ? -2 : -1, "outcome", [&](const std::string& key) {
    if (key == "result") {
      result_ = script::text_at(lua, -1, "result");
      room::check_name("result", result_);
      changed.result = result_.c_str();
    } else if (key == "score") {
      changed.score = script::integer_at(lua, -1, "score");
    } else if (key == "rewards") {
      changed.rewards = script::rewards_at(lua, -1, "rewards");
    } else if (key != "seconds") {
      throw lua::Error(fmt::format("outcome has no field '{}'", key));
    }
  });
  room::check(room::Reward{{}, changed.rewards});
  outcome = std::move(changed);
}

}  // namespace troupe::battle
