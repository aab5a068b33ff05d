#include "world/script/script.hpp"

#include <fmt/format.h>

#include "script/program.hpp"
#include "world/script/calls.hpp"

namespace troupe::world {
namespace {

// Calling a hook costs about as much as this many Lua instructions.
constexpr std::int64_t work_of_a_hook = 40;

/// Pushes the two ids that are the first arguments of most hooks.
int push_pair(lua_State* state, ObjectId who, ObjectId by) {
  extension::charge(state, work_of_a_hook);
  return push_object_id(state, who) + push_object_id(state, by);
}

void push_payouts(lua_State* state, const WorldImpl& world,
                  const std::vector<room::Reward>& payouts) {
  lua_newtable(state);
  for (const room::Reward& payout : payouts) {
    extension::charge(state, work_of_a_hook * (1 + std::ssize(payout.items)));
    extension::push_amounts(state, payout.items);
    lua_setfield(state, -2, world.creatures[world.handle_of(payout.player)].name.c_str());
  }
}

std::vector<room::Reward> payouts_at(lua_State* state, int index) {
  constexpr std::int64_t work_of_a_payout = 500;
  std::vector<room::Reward> payouts;
  script::for_each_entry(state, index, "payouts", [&](const std::string& name) {
    extension::charge(state, work_of_a_payout);
    room::Reward payout;
    payout.player = script::Program::of(state).player_named(name);
    if (payout.player == ObjectId::none) {
      throw lua::Error(fmt::format("'{}' is not in this room; pay it with room:transfer", name));
    }
    payout.items = script::rewards_at(state, -1, fmt::format("the payout of {}", name));
    room::check(payout);
    payouts.push_back(std::move(payout));
  });
  return payouts;
}

}  // namespace

void Script::add_methods(lua_State* lua, int room_methods, int /*player_methods*/) const {
  lua_pushvalue(lua, room_methods);
  add_reading_methods(lua);
  add_changing_methods(lua);
  lua_pop(lua, 1);
}

void Script::adopt_players() {
  WorldImpl& world = state();
  std::map<ObjectId, AccountCopy> accounts = std::exchange(world.accounts, {});
  for (const Handle handle : world.players) {
    room::Entrant entrant{.player = world.creatures[handle].id,
                          .name = world.creatures[handle].name,
                          .display_name = world.creatures[handle].display_name};
    const ObjectId player = entrant.player;
    AccountCopy& account = accounts[player];
    entrant.data = std::move(account.data);
    entrant.balances = std::move(account.balances);
    host().add_player(entrant);
    recompute_figures(world, world.creatures[handle]);
    if (auto refusal = host().join(player)) {
      host().effects().kicks.push_back({player, std::move(*refusal)});
    } else if (account.is_disconnected) {
      host().set_connected(player, false);
    }
  }
}

void Script::save_accounts_to_world() {
  for (const auto& [id, player] : host().room().players) {
    AccountCopy& account = state().accounts[id];
    account.data = host().data_of(id);
    account.balances = player.balances;
    account.is_disconnected = !player.is_connected;
  }
}

std::int64_t Script::on_damage(const World& /*world*/, Random& /*random*/, const Creature& victim,
                               ObjectId by, std::int64_t damage) {
  if (!has({"", "damage"})) return damage;
  const auto push = [&](lua_State* lua) {
    push_pair(lua, victim.id, by);
    lua_pushinteger(lua, damage);
    extension::push_id(lua, state().landing_skill == nullptr ? 0 : state().landing_skill->id);
    return 4;
  };
  run_read_only("damage", push, [&](lua_State* lua) {
    damage = extension::damage_on_top(lua, damage, UINT32_MAX);
  });
  return damage;
}

void Script::on_damaged(World& /*world*/, Creature& victim, ObjectId by, std::int64_t damage) {
  if (!has({"", "damaged"})) return;
  host().run({"", "damaged"}, [&](lua_State* lua) {
    push_pair(lua, victim.id, by);
    lua_pushinteger(lua, damage);
    return 3;
  });
}

void Script::on_rewards(const World& /*world*/, Random& /*random*/, const Creature& monster,
                        ObjectId killer, std::vector<room::Reward>& payouts) {
  if (!has({"", "rewards"})) return;
  const auto push = [&](lua_State* lua) {
    push_pair(lua, monster.id, killer);
    push_payouts(lua, state(), payouts);
    extension::keep_last_argument(lua, 3);
    return 3;
  };
  run_read_only("rewards", push,
                [&](lua_State* lua) { payouts = payouts_at(lua, lua_isnil(lua, -1) ? -2 : -1); });
}

void Script::on_figures(const World& /*world*/, ObjectId player, Figures& figures) {
  if (!has({"", "stats"}) || !knows(player)) return;
  const auto push = [&](lua_State* lua) {
    host().push_player(player);
    push_stats(lua, figures);
    extension::keep_last_argument(lua, 2);
    return 2;
  };
  run_read_only("stats", push, [&](lua_State* lua) {
    figures = stats_at(lua, state(), lua_isnil(lua, -1) ? -2 : -1, figures);
  });
}

void Script::on_death(World& /*world*/, Creature& dead, ObjectId killer) {
  if (!has({"", "death"})) return;
  std::vector<ThreatEntry> earners;
  std::ranges::copy_if(foes_of(state(), dead), std::back_inserter(earners),
                       [](const ThreatEntry& foe) { return foe.damage > 0; });
  host().run({"", "death"}, [&](lua_State* lua) {
    push_pair(lua, dead.id, killer);
    push_foes(lua, state(), earners);
    return 3;
  });
}

void Script::on_effect(World& /*world*/, const combat::Skill& skill, ObjectId by,
                       Creature& victim) {
  if (!has({"effect", skill.effect})) return;
  host().run({"effect", skill.effect}, [&](lua_State* lua) {
    push_pair(lua, victim.id, by);
    lua_pushinteger(lua, skill.id);
    return 3;
  });
}

bool Script::behave(World& /*world*/, std::string_view behaviour, Creature& monster) {
  if (!has({"behaviour", behaviour})) return false;
  bool has_acted = false;
  const auto push = [&](lua_State* lua) {
    extension::charge(lua, work_of_a_hook);
    return push_object_id(lua, monster.id);
  };
  host().run({"behaviour", behaviour}, push, 1,
             [&](lua_State* lua) { has_acted = lua_toboolean(lua, -1) != 0; });
  return has_acted;
}

}  // namespace troupe::world
