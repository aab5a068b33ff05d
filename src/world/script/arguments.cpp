// Turning a world's objects into Lua values, and back.

#include <fmt/format.h>

#include <cmath>

#include "content/limits.hpp"
#include "lua/sandbox.hpp"
#include "script/tables.hpp"
#include "world/monsters.hpp"
#include "world/script/calls.hpp"

namespace troupe::world {
namespace {

using extension::charge;
using extension::number_at;
using extension::put_integer;

template <class Row>
const Row& row_at(lua_State* state, int index, const std::map<std::uint32_t, Row>& table,
                  const char* what) {
  if (lua_type(state, index) != LUA_TSTRING) {
    const std::int64_t id = script::integer_at(state, index, fmt::format("a {}", what));
    const Row* row = id > 0 && id <= content::limits::id ? row_of(table, id) : nullptr;
    if (row == nullptr) throw lua::Error(fmt::format("there is no {} {}", what, id));
    return *row;
  }
  const std::string name = script::text_at(state, index, "a name");
  charge(state, 2 * std::ssize(table));
  for (const auto& [id, row] : table) {
    if (row.name == name) return row;
  }
  throw lua::Error(fmt::format("there is no {} '{}'", what, name));
}

std::vector<combat::SkillId> skills_on_top(lua_State* state, const WorldImpl& world) {
  constexpr std::int64_t work_of_a_skill = 30;
  if (!lua_istable(state, -1)) throw lua::Error("skills must be a list");
  std::vector<combat::SkillId> skills;
  lua::Sandbox::push_contents(state, lua_gettop(state));
  for (lua_Integer place = 1; lua_rawgeti(state, -1, place) != LUA_TNIL; ++place) {
    if (std::cmp_greater(place, content::limits::list_items)) {
      throw lua::Error(fmt::format("skills has over {} entries", content::limits::list_items));
    }
    charge(state, work_of_a_skill + std::ssize(skills) / 8);
    const combat::SkillId skill = skill_at(state, world, -1).id;
    if (std::ranges::count(skills, skill) == 0) skills.push_back(skill);
    lua_pop(state, 1);
  }
  lua_pop(state, 2);
  return skills;
}

}  // namespace

CreatureImpl* creature_at(lua_State* state, WorldImpl& world, int index) {
  if (lua_isuserdata(state, index)) return world.find(script::Host::player_at(state, index));
  return world.find(ObjectId{extension::id_at(state, index, "a creature's id")});
}

CreatureImpl* monster_at(lua_State* state, WorldImpl& world, int index) {
  CreatureImpl* creature = creature_at(state, world, index);
  if (creature != nullptr && creature->is_player()) {
    throw lua::Error("this needs a monster, not a player");
  }
  return creature;
}

CreatureImpl* player_at(lua_State* state, WorldImpl& world, int index) {
  CreatureImpl* creature = creature_at(state, world, index);
  if (creature != nullptr && !creature->is_player()) {
    throw lua::Error("this needs a player, not a monster");
  }
  return creature;
}

const content::Monster& monster_row_at(lua_State* state, const WorldImpl& world, int index) {
  return row_at(state, index, world.content->monsters, "monster");
}

const combat::Skill& skill_at(lua_State* state, const WorldImpl& world, int index) {
  return row_at(state, index, world.content->skills, "skill");
}

const combat::Buff& buff_at(lua_State* state, const WorldImpl& world, int index) {
  return row_at(state, index, world.content->buffs, "buff");
}

int push_object_id(lua_State* state, ObjectId id) {
  return extension::push_id(state, bits_of(id));
}

void push_stats(lua_State* state, const Figures& figures) {
  constexpr std::int64_t work_of_stats = 150;
  charge(state, work_of_stats + 2 * std::ssize(figures.skills));
  lua_createtable(state, 0, 7);
  put_integer(state, "level", figures.level);
  put_integer(state, "hp", figures.hp);
  put_integer(state, "mana", figures.mana);
  put_integer(state, "attack", figures.attack);
  extension::put_number(state, "mana_regen", figures.mana_regen);
  extension::put_number(state, "speed", figures.speed);
  lua_createtable(state, static_cast<int>(figures.skills.size()), 0);
  for (lua_Integer place = 1; const combat::SkillId skill : figures.skills) {
    if (skill == 0) continue;
    lua_pushinteger(state, skill);
    lua_rawseti(state, -2, place++);
  }
  lua_setfield(state, -2, "skills");
}

Figures stats_at(lua_State* state, const WorldImpl& world, int index, Figures figures) {
  constexpr int max = content::limits::integer;
  script::for_each_entry(state, index, "stats", [&](const std::string& key) {
    const auto whole = [&](int min) {
      return static_cast<int>(std::floor(number_at(state, -1, key, min, max)));
    };
    if (key == "level") {
      figures.level = whole(1);
    } else if (key == "hp") {
      figures.hp = whole(1);
    } else if (key == "mana") {
      figures.mana = whole(0);
    } else if (key == "attack") {
      figures.attack = whole(-max);
    } else if (key == "mana_regen") {
      figures.mana_regen = number_at(state, -1, key, 0, max);
    } else if (key == "speed") {
      figures.speed = number_at(state, -1, key, 0, content::limits::speed);
    } else if (key == "skills") {
      figures.skills = skills_on_top(state, world);
    } else {
      throw lua::Error(fmt::format(
          "there is no stat '{}'; they are level, hp, mana, mana_regen, attack, speed and skills",
          key));
    }
  });
  return figures;
}

void push_foes(lua_State* state, WorldImpl& world, std::span<const ThreatEntry> foes) {
  constexpr std::int64_t work_of_a_foe = 80;
  charge(state, work_of_a_foe * (1 + std::ssize(foes)));
  script::Host& host = script::Host::of(state);
  lua_newtable(state);
  for (lua_Integer place = 1; const ThreatEntry& foe : foes) {
    if (!host.room().players.contains(foe.player)) continue;
    lua_createtable(state, 0, 4);
    put_integer(state, "id", bits_of(foe.player));
    put_integer(state, "damage", foe.damage);
    put_integer(state, "threat", living_foe(world, foe) != nullptr ? foe.threat : 0);
    host.push_player(foe.player);
    lua_setfield(state, -2, "player");
    lua_rawseti(state, -2, place++);
  }
}

void push_values(lua_State* state, const WorldImpl& world, const CreatureImpl& creature) {
  constexpr std::int64_t work_of_a_table = 40;
  constexpr std::int64_t work_of_a_byte = 5;
  const Value& values = values_of(world, creature);
  charge(state, work_of_a_table + work_of_a_byte * std::ssize(values.bytes));
  script::push_table(state, values);
}

}  // namespace troupe::world
