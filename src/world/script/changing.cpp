// The methods that change a world.

#include <fmt/format.h>

#include "content/limits.hpp"
#include "script/calls.hpp"
#include "world/script/calls.hpp"

namespace troupe::world {
namespace {

using extension::push_flag;

/// Runs a method, and charges the script for what the rules did and for what clients will be sent.
template <int (*Change)(lua_State*, WorldImpl&)>
int changing(lua_State* state) {
  constexpr std::int64_t work_of_a_call = 60;
  constexpr std::int64_t work_of_an_event = 150;
  WorldImpl& world = Script::state_for_writing(state);
  const std::int64_t events = std::ssize(world.events);
  const std::int64_t work = world.monster_budget.spent;
  const int results = Change(state, world);
  extension::charge(state, work_of_a_call + work_of_an_event * (std::ssize(world.events) - events) +
                               (world.monster_budget.spent - work));
  return results;
}

/// A method that acts on the creature which `Find` reads from its first argument. It returns
/// whether it could.
template <bool (*Change)(lua_State*, WorldImpl&, CreatureImpl&), auto Find = creature_at>
int on_creature(lua_State* state, WorldImpl& world) {
  CreatureImpl* creature = Find(state, world, 2);
  return push_flag(state, creature != nullptr && Change(state, world, *creature));
}

/// A creature that is not in the room gets no credit.
ObjectId credit_at(lua_State* state, WorldImpl& world, int index) {
  const CreatureImpl* creature = creature_at(state, world, index);
  return creature == nullptr ? ObjectId::none : creature->id;
}

std::optional<grid::Cell> free_cell_at(lua_State* state, WorldImpl& world, int index) {
  const grid::Cell wanted = script::cell_at(state, index);
  if (!world.map().bounds().contains(wanted)) return std::nullopt;
  const auto cell = world.occupancy.nearest_free(wanted);
  const std::int64_t distance = cell ? grid::manhattan(wanted, *cell) : 0;
  extension::charge(state, cell ? 2 * distance * distance : std::ssize(world.map()));
  return cell;
}

bool respawns_at(lua_State* state, int index) {
  bool respawns = false;
  if (lua_isnoneornil(state, index)) return respawns;
  script::for_each_entry(state, index, "options", [&](const std::string& key) {
    if (key != "respawns") throw lua::Error(fmt::format("room:spawn has no option '{}'", key));
    respawns = lua_toboolean(state, -1) != 0;
  });
  return respawns;
}

int do_spawn(lua_State* state, WorldImpl& world) {
  constexpr std::int64_t work_of_a_monster = 600;
  const content::Monster& row = monster_row_at(state, world, 2);
  const bool respawns = respawns_at(state, 5);
  const auto cell = free_cell_at(state, world, 3);
  const bool has_space = cell && std::ssize(world.monsters) < content::limits::creatures;
  CreatureImpl* monster = has_space ? add_monster(world, row, *cell) : nullptr;
  if (monster == nullptr) return push_object_id(state, ObjectId::none);
  monster->is_summoned = !respawns;
  extension::charge(state, work_of_a_monster);
  return push_object_id(state, monster->id);
}

bool do_remove(lua_State* state, WorldImpl& world, CreatureImpl& monster) {
  extension::charge(state, std::ssize(world.monsters) / 16 + std::ssize(world.corpses) / 4);
  remove(world, monster);
  return true;
}

/// For `hurt` and `heal`. The result is the hp that the creature lost or gained.
template <void (*Apply)(WorldImpl&, CreatureImpl&, std::int64_t, ObjectId)>
int do_change_hp(lua_State* state, WorldImpl& world) {
  CreatureImpl* creature = creature_at(state, world, 2);
  const int amount = extension::hp_at(state, 3, "amount");
  const ObjectId by = credit_at(state, world, 4);
  if (creature == nullptr) return push_object_id(state, ObjectId::none);
  const int before = creature->hp;
  Apply(world, *creature, amount, by);
  lua_pushinteger(state, std::abs(creature->hp - before));
  return 1;
}

bool do_add_mana(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  constexpr int max = content::limits::integer;
  add_mana(world, creature, extension::number_at(state, 3, "amount", -max, max));
  return true;
}

bool do_revive(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  extension::charge(state, std::ssize(world.corpses) / 4);
  return revive(world, creature);
}

bool do_add_buff(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  const combat::Buff& buff = buff_at(state, world, 3);
  return add_buff(world, creature, buff, credit_at(state, world, 4));
}

bool do_remove_buff(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  return remove_buff(world, creature, buff_at(state, world, 3).id);
}

template <bool AtCell>
int do_cast(lua_State* state, WorldImpl& world) {
  // Each caster has a limit too, but a script has many casters.
  constexpr std::size_t max_casts = 65'535;
  constexpr std::int64_t work_of_a_victim = 5;
  CreatureImpl* caster = creature_at(state, world, 2);
  const combat::Skill& skill = skill_at(state, world, 3);
  CastRequest request{.skill = skill.id, .is_granted = true};
  if (AtCell) {
    request.cell = script::cell_at(state, 4);
  } else {
    request.target = credit_at(state, world, 4);
  }
  extension::charge(state, work_of_a_victim * work_near(world, skill.radius) +
                               static_cast<std::int64_t>(skill.range));
  const char* refusal = caster == nullptr                 ? reason::not_in_room
                        : world.casts.size() >= max_casts ? refusal::too_many_casts
                                                          : try_cast(world, *caster, request);
  push_flag(state, refusal == nullptr);
  lua_pushstring(state, refusal);
  return 2;
}

bool do_step(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  return try_step(world, creature, extension::direction_at(state, 3));
}

bool do_turn(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  const grid::Direction facing = extension::direction_at(state, 3);
  if (creature.is_alive()) turn(world, creature, facing);
  return creature.is_alive();
}

bool do_place(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  if (script::cell_at(state, 3) == creature.cell || !creature.is_alive())
    return creature.is_alive();
  const auto cell = free_cell_at(state, world, 3);
  if (cell) place(world, creature, *cell);
  return cell.has_value();
}

bool do_provoke(lua_State* state, WorldImpl& world, CreatureImpl& monster) {
  const CreatureImpl* player = player_at(state, world, 3);
  if (player == nullptr) return false;
  provoke(world, monster, player->id);
  return world.find_alive(monster.ai.target) == player;
}

bool do_reset(lua_State* /*state*/, WorldImpl& world, CreatureImpl& monster) {
  reset(world, monster);
  return monster.is_alive();
}

bool do_set_team(lua_State* state, WorldImpl& world, CreatureImpl& player) {
  const std::int64_t team = script::integer_at(state, 3, "a team");
  if (team < 0 || team > content::limits::teams) throw lua::Error("a team must be from 0 to 255");
  set_team(world, player, team);
  return true;
}

bool do_set_stats(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  Figures figures = stats_at(state, world, 3, creature.figures);
  // A monster chooses among the skills of its rows, whatever it knows.
  if (!creature.is_player()) figures.skills = creature.figures.skills;
  set_figures(world, creature, std::move(figures));
  return true;
}

bool do_refresh_stats(lua_State* /*state*/, WorldImpl& world, CreatureImpl& player) {
  update_figures(world, player);
  return true;
}

bool do_set_value(lua_State* state, WorldImpl& world, CreatureImpl& creature) {
  const std::string key = script::text_at(state, 3, "a value's key");
  lua_settop(state, 4);
  push_values(state, world, creature);
  script::push_text(state, key);
  lua_pushvalue(state, 4);
  lua_rawset(state, -3);
  lua_pushnil(state);
  if (lua_next(state, 5) == 0) {
    set_values(world, creature, {});
  } else {
    set_values(world, creature,
               script::value_at(state, 5, "values", max_values_bytes, lua::Recipient::client));
  }
  return true;
}

}  // namespace

void add_changing_methods(lua_State* state) {
  script::add_methods(state, {{"spawn", changing<do_spawn>},
                              {"remove", changing<on_creature<do_remove, monster_at>>},
                              {"hurt", changing<do_change_hp<hurt>>},
                              {"heal", changing<do_change_hp<heal>>},
                              {"add_mana", changing<on_creature<do_add_mana>>},
                              {"revive", changing<on_creature<do_revive>>},
                              {"add_buff", changing<on_creature<do_add_buff>>},
                              {"remove_buff", changing<on_creature<do_remove_buff>>},
                              {"cast", changing<do_cast<false>>},
                              {"cast_at", changing<do_cast<true>>},
                              {"step", changing<on_creature<do_step>>},
                              {"turn", changing<on_creature<do_turn>>},
                              {"place", changing<on_creature<do_place>>},
                              {"provoke", changing<on_creature<do_provoke, monster_at>>},
                              {"reset", changing<on_creature<do_reset, monster_at>>},
                              {"set_team", changing<on_creature<do_set_team, player_at>>},
                              {"set_stats", changing<on_creature<do_set_stats>>},
                              {"refresh_stats", changing<on_creature<do_refresh_stats, player_at>>},
                              {"set_value", changing<on_creature<do_set_value>>},
                              {"travel", extension::travel}});
}

}  // namespace troupe::world
