#include "world/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "lua/library.hpp"
#include "script/host.hpp"
#include "script/program.hpp"
#include "world/world.hpp"

namespace troupe::world {
namespace {

/// The column `effect` or `behaviour`, whose cells name a game's own code.
struct NameColumn {
  const char* table;
  const char* heading;                 ///< It is also the script's table of such handlers.
  const std::set<std::string>& known;  ///< The names that the program defines in C++.
};

/// Checks that the effects and behaviours which the content names are defined.
class NameCheck {
 public:
  explicit NameCheck(const content::Bundle& content) : content_(content) {
    for (const auto& [name, room] : content.blueprints) {
      if (room.kind == "world" && !room.script.empty()) {
        programs_.try_emplace(room.script, content, room, nullptr);
      }
    }
  }

  /// A script can spawn or cast any row, so for most rows it is enough that some script defines the
  /// name.
  void check_anywhere(const NameColumn& column, std::uint32_t id, const std::string& name) {
    if (name.empty() || column.known.contains(name) || is_in_any_script(column, name)) return;
    std::string problem =
        fmt::format("{}: id {}: {}: this program has no '{}'; it has [{}]", column.table, id,
                    column.heading, name, fmt::join(column.known, ", "));
    if (!programs_.empty()) {
      problem += fmt::format(", and no world's script has {}.{}", column.heading, name);
    }
    problems.push_back(std::move(problem));
  }

  /// If this room is sure to use the row, the room's own script must define the name.
  void check_in(const content::Blueprint& room, const NameColumn& column, std::uint32_t id,
                const std::string& name) {
    if (name.empty() || column.known.contains(name) || !is_in_any_script(column, name)) return;
    if (!room.script.empty() && programs_.at(room.script).has({column.heading, name})) return;
    problems.push_back(fmt::format("{}: id {}: {}: the room '{}' uses this row, but {} {}.{}",
                                   column.table, id, column.heading, room.name,
                                   room.script.empty()
                                       ? "it has no script with"
                                       : content_.scripts->at(room.script).file + " has no",
                                   column.heading, name));
  }

  std::vector<std::string> problems;

 private:
  bool is_in_any_script(const NameColumn& column, const std::string& name) const {
    return std::ranges::any_of(
        programs_, [&](const auto& entry) { return entry.second.has({column.heading, name}); });
  }

  const content::Bundle& content_;
  std::map<std::string, script::Program> programs_;
};

void check_room(NameCheck& check, const content::Bundle& content, const content::Blueprint& room,
                const NameColumn& effects, const NameColumn& behaviours) {
  std::set<content::MonsterId> monsters;
  std::set<combat::SkillId> skills(room.world.skills.begin(), room.world.skills.end());
  for (const content::MonsterGroup& group : room.world.monsters) monsters.insert(group.monster);
  for (const content::MonsterId id : monsters) {
    const content::Monster& monster = content.monsters.at(id);
    check.check_in(room, behaviours, id, monster.behaviour);
    for (const combat::SkillId skill : figures_of(monster).skills) skills.insert(skill);
  }
  for (const combat::SkillId id : skills) {
    if (const auto* skill = row_of(content.skills, id)) {
      check.check_in(room, effects, id, skill->effect);
    }
  }
}

}  // namespace

std::vector<std::string> check_content(const content::Bundle& content,
                                       const ExtensionNames& names) {
  if (auto unloaded = script::check_scripts(content, "world"); !unloaded.empty()) return unloaded;
  const NameColumn effects{"skills", "effect", names.effects};
  const NameColumn behaviours{"monsters", "behaviour", names.behaviours};
  NameCheck check(content);
  for (const auto& [id, skill] : content.skills) check.check_anywhere(effects, id, skill.effect);
  for (const auto& [id, row] : content.monsters)
    check.check_anywhere(behaviours, id, row.behaviour);
  for (const auto& [name, room] : content.blueprints) {
    if (room.kind == "world") check_room(check, content, room, effects, behaviours);
  }
  return std::move(check.problems);
}

}  // namespace troupe::world
