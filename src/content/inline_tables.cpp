#include <algorithm>

#include "content/game_tables/game_tables.hpp"
#include "content/load.hpp"
#include "content/shared_tables.hpp"

namespace troupe::content {
namespace {

bool has_all_references(const Blueprint& room, const Bundle& bundle) {
  const auto all_in = [](const auto& rows, const auto& items, auto id_of) {
    return std::ranges::all_of(items, [&](std::uint32_t id) { return rows.contains(id); }, id_of);
  };
  return all_in(bundle.skills, room.world.skills, std::identity()) &&
         all_in(bundle.monsters, room.world.monsters, &MonsterGroup::monster) &&
         all_in(bundle.operators, room.battle.operators, std::identity()) &&
         all_in(bundle.enemies, room.battle.arrivals, &EnemyArrival::enemy);
}

void drop_dangling_rows(Bundle& bundle) {
  std::erase_if(bundle.skills, [&](const auto& row) {
    return row.second.buff != 0 && !bundle.buffs.contains(row.second.buff);
  });
  const auto is_gone = [&](combat::SkillId skill) { return !bundle.skills.contains(skill); };
  std::erase_if(bundle.monsters, [&](const auto& row) { return is_gone(row.second.skill); });
  for (auto& [id, monster] : bundle.monsters) {
    std::erase_if(monster.skills, [&](const MonsterSkill& use) { return is_gone(use.skill); });
  }
  for (Level& level : bundle.levels) std::erase_if(level.skills, is_gone);
  std::erase_if(bundle.blueprints,
                [&](const auto& row) { return !has_all_references(row.second, bundle); });
}

}  // namespace

Bundle with_inline_tables(Bundle base, const nlohmann::json& tables, const std::string& origin) {
  Draft draft{std::move(base)};
  GameTables game_tables(draft);
  draft.read = [&](const Table& built_in) {
    Table table = game_tables.extended(built_in);
    // A scenario about the rules need not fill in the game's own columns.
    for (std::size_t i = built_in.columns.size(); i < table.columns.size(); ++i) {
      table.columns[i].is_required = false;
    }
    draft.problems.attempt(
        [&] { read_json_table(table, tables.at(table.name), origin, draft.problems); });
  };
  const auto replace = [&](const char* table, auto& rows, void (*read)(Draft&)) {
    if (!tables.contains(table)) return;
    rows.clear();
    read(draft);
  };
  replace("buffs", draft.bundle.buffs, read_buffs);
  replace("skills", draft.bundle.skills, read_skills);
  replace("monsters", draft.bundle.monsters, read_monsters);
  if (tables.contains("monster_skills")) {
    for (auto& [id, monster] : draft.bundle.monsters) monster.skills.clear();
    read_monster_skills(draft);
  }
  replace("operators", draft.bundle.operators, read_operators);
  replace("enemies", draft.bundle.enemies, read_enemies);
  draft.problems.throw_if_any();
  drop_dangling_rows(draft.bundle);
  return std::move(draft.bundle);
}

}  // namespace troupe::content
