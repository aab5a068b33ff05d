#include "content/shared_tables.hpp"

#include <algorithm>
#include <array>

#include "content/timing_checks.hpp"

namespace troupe::content {
namespace {

Column hits_column(combat::Targets& field) {
  static const std::vector<std::string> words{"enemies", "allies", "self"};
  const auto read = [](const CellText& value) {
    std::array<bool, 3> listed{};
    for (const CellText& item : value.items()) listed.at(item.keyword(words)) = true;
    return combat::Targets{listed[0], listed[1], listed[2]};
  };
  const auto show = [](combat::Targets hits) {
    const std::array listed{hits.enemies, hits.allies, hits.self};
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < listed.size(); ++i) {
      if (listed.at(i)) shown.push_back(words[i]);
    }
    return shown;
  };
  return column::of("hits", field, read, show);
}

using ListedLevels = std::map<int, std::pair<Level, FileLocation>>;

void keep_rising_levels(Draft& draft, const ListedLevels& listed) {
  std::vector<Level>& levels = draft.bundle.levels;
  for (const auto& [number, entry] : listed) {
    const auto& [level, location] = entry;
    if (levels.empty() && level.exp != 0) {
      draft.problems.add(location, "exp",
                         fmt::format("{} must be 0 for the first level", level.exp));
    } else if (!levels.empty() && level.exp <= levels.back().exp) {
      draft.problems.add(location, "exp",
                         fmt::format("{} must be above the {} of level {}", level.exp,
                                     levels.back().exp, levels.back().level));
    }
    levels.push_back(level);
  }
}

}  // namespace

void read_buffs(Draft& draft) {
  using namespace column;
  combat::Buff buff;
  const auto accept = [&](Row& row) {
    check_buff_timing(draft, row, buff);
    buff.max_stacks = std::max(buff.max_stacks, 1);
    draft.bundle.buffs.emplace(buff.id, buff);
  };
  draft.read({"buffs",
              {
                  id(buff.id),
                  text("name", buff.name),
                  duration("duration", buff.duration),
                  keyword("policy", buff.policy, {"refresh", "stack"}),
                  whole("max_stacks", buff.max_stacks, 0, limits::stacks),
                  whole("dot", buff.dot),
                  whole("hot", buff.hot),
                  duration("period", buff.period),
                  flag("stun", buff.stun),
                  whole("slow", buff.slow, 0, 100),
                  whole("shield", buff.shield),
                  whole("attack", buff.attack, -limits::integer),
              },
              accept});
}

void read_skills(Draft& draft) {
  using namespace column;
  combat::Skill skill;
  const auto accept = [&](Row& row) {
    draft.check_reference(row, "buff", skill.buff, draft.bundle.buffs, "buffs");
    if (skill.kind == combat::SkillKind::projectile && skill.speed == 0) {
      row.report("speed", "0 is too slow for a projectile, which would never land");
    }
    if (skill.aim == combat::AimMode::cell && skill.kind != combat::SkillKind::area) {
      row.report("aim", "only an area skill can aim at a cell");
    }
    draft.bundle.skills.emplace(skill.id, skill);
  };
  draft.read({"skills",
              {
                  id(skill.id),
                  text("name", skill.name),
                  required(keyword("kind", skill.kind, {"target", "melee", "projectile", "area"})),
                  number("range", skill.range, limits::distance),
                  duration("cast", skill.cast),
                  duration("cooldown", skill.cooldown),
                  duration("gcd", skill.gcd),
                  whole("damage", skill.damage),
                  whole("heal", skill.heal),
                  reference("buff", skill.buff),
                  speed(skill.speed),
                  number("radius", skill.radius, limits::distance),
                  whole("mana", skill.mana),
                  hits_column(skill.hits),
                  flag("line_of_sight", skill.line_of_sight),
                  text("effect", skill.effect),
                  keyword("aim", skill.aim, {"creature", "cell"}),
                  whole("threat", skill.threat),
                  duration("taunt", skill.taunt),
              },
              accept});
}

void read_levels(Draft& draft) {
  using namespace column;
  Level level;
  ListedLevels listed;
  bool are_valid = true;
  const auto accept = [&](Row& row) {
    are_valid = are_valid && row.is_valid();
    draft.check_references(row, "skills", level.skills, draft.bundle.skills, "skills");
    listed.try_emplace(level.level, level, row.location());
  };
  draft.read({"levels",
              {
                  required(whole("level", level.level, 1)),
                  whole("exp", level.exp),
                  required(whole("hp", level.hp, 1)),
                  whole("attack", level.attack),
                  required(speed(level.speed)),
                  whole("mana", level.mana),
                  number("mana_regen", level.mana_regen, limits::integer),
                  references("skills", level.skills),
              },
              accept});
  if (are_valid) {
    keep_rising_levels(draft, listed);
  } else {
    draft.unknown_tables.insert("levels");
  }
}

void read_operators(Draft& draft) {
  using namespace column;
  Operator unit;
  draft.read({"operators",
              {
                  id(unit.id),
                  text("name", unit.name),
                  whole("hp", unit.hp, 1),
                  whole("cost", unit.cost),
                  whole("damage", unit.damage),
                  number("range", unit.range, limits::distance),
                  keyword("shape", unit.shape, {"circle", "front", "line"}),
                  duration("interval", unit.interval),
                  whole("refund", unit.refund, 0, 100),
              },
              [&](Row& row) {
                check_interval(draft, row, "interval", unit.interval);
                draft.bundle.operators.emplace(unit.id, unit);
              }});
}

void read_enemies(Draft& draft) {
  using namespace column;
  Enemy enemy;
  draft.read({"enemies",
              {
                  id(enemy.id),
                  text("name", enemy.name),
                  whole("hp", enemy.hp, 1),
                  speed(enemy.speed),
                  whole("damage", enemy.damage),
                  number("range", enemy.range, limits::distance),
                  duration("interval", enemy.interval),
              },
              [&](Row& row) {
                check_interval(draft, row, "interval", enemy.interval);
                draft.bundle.enemies.emplace(enemy.id, enemy);
              }});
}

}  // namespace troupe::content
