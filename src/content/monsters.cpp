// Reads monsters.csv and monster_skills.csv.

#include <algorithm>
#include <cmath>

#include "content/shared_tables.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

constexpr int max_percent = 10'000;

// Reads `gold:5 gem:1@2.5%`. A name may contain `@`, so that marks a chance only after an amount.
void read_rewards(const CellText& value, Monster& monster) {
  std::string amounts;
  std::string_view rest = value.text;
  for (std::size_t at = rest.find('@'); at != std::string_view::npos; at = rest.find('@')) {
    amounts += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    const std::size_t colon = amounts.rfind(':');
    if (colon == std::string::npos || !number_from(trimmed(amounts.substr(colon + 1)))) {
      amounts += '@';
      continue;
    }
    const std::size_t end = rest.find('%');
    if (end == std::string_view::npos) value.reject("has a chance that is not like gem:1@5%");
    const double percent =
        CellText{trimmed(rest.substr(0, end)), value.separator}.number(0.0001, 100);
    monster.chances.resize(std::ranges::count(amounts, ':'), Monster::full_chance);
    monster.chances.back() = std::lround(percent * Monster::full_chance / 100);
    rest.remove_prefix(end + 1);
  }
  amounts += rest;
  monster.rewards = CellText{amounts, value.separator}.amounts();
  if (!monster.chances.empty())
    monster.chances.resize(monster.rewards.size(), Monster::full_chance);
}

void add_reward_fields(const Monster& monster, nlohmann::json& row) {
  row["rewards"] = column::amounts_by_name(monster.rewards);
  nlohmann::json& chances = row["reward_chances"] = nlohmann::json::object();
  for (std::size_t i = 0; i < std::min(monster.chances.size(), monster.rewards.size()); ++i) {
    if (monster.chances[i] == Monster::full_chance) continue;
    chances[column::json_key(monster.rewards[i].name)] =
        static_cast<double>(monster.chances[i]) / Monster::full_chance;
  }
}

Column rewards_with_chances(Monster& monster) {
  const auto show = [&monster](Unit) {
    auto shown = nlohmann::ordered_json::array();
    for (std::size_t i = 0; i < monster.rewards.size(); ++i) {
      std::string text = fmt::format("{}:{}", monster.rewards[i].name, monster.rewards[i].amount);
      if (i < monster.chances.size() && monster.chances[i] != Monster::full_chance) {
        text += fmt::format("@{}%", monster.chances[i] * 100.0 / Monster::full_chance);
      }
      shown.push_back(text);
    }
    return shown;
  };
  return {.name = "rewards",
          .read = [&monster](const CellText& value) { read_rewards(value, monster); },
          .reset =
              [&monster] {
                monster.rewards.clear();
                monster.chances.clear();
              },
          .show = show,
          .add_fields = [&monster](nlohmann::json& row) { add_reward_fields(monster, row); }};
}

Column leash_column(Monster& monster) {
  return column::of(
      "leash", monster.leash,
      [](const CellText& value) { return static_cast<int>(value.whole(0, limits::distance)); },
      [&monster](std::optional<int> leash) { return leash.value_or(monster.chase); });
}

}  // namespace

void read_monsters(Draft& draft) {
  using namespace column;
  Monster monster;
  const auto accept = [&](Row& row) {
    draft.check_reference(row, "skill", monster.skill, draft.bundle.skills, "skills");
    // A monster that neither walks nor searches, or that has no reach, is a training dummy.
    const bool is_dummy = (monster.speed == 0 && monster.search == 0) || monster.reach == 0;
    if (!row.has("retaliates")) monster.retaliates = !is_dummy;
    draft.bundle.monsters.emplace(monster.id, monster);
  };
  draft.read({"monsters",
              {
                  id(monster.id),
                  text("name", monster.name),
                  whole("level", monster.level),
                  whole("hp", monster.hp, 1),
                  whole("attack", monster.attack),
                  speed(monster.speed),
                  whole("skill", monster.skill, 1, limits::id),
                  whole("search", monster.search, 0, limits::distance),
                  whole("chase", monster.chase, 0, limits::distance),
                  whole("reach", monster.reach, 0, limits::distance),
                  duration("respawn", monster.respawn),
                  rewards_with_chances(monster),
                  flag("retaliates", monster.retaliates),
                  flag("walks_home", monster.walks_home),
                  text("behaviour", monster.behaviour),
                  keyword("share", monster.share, {"damage", "most_damage", "last_hit"}),
                  leash_column(monster),
                  whole("patience", monster.patience, 0, limits::distance),
                  whole("threat_margin", monster.threat_margin, 0, max_percent),
                  whole("heal_threat", monster.heal_threat, 0, max_percent),
                  whole("calls", monster.calls, 0, limits::distance),
                  text("pack", monster.pack),
              },
              accept});
}

void read_monster_skills(Draft& draft) {
  using namespace column;
  MonsterId owner = 0;
  MonsterSkill use;
  const auto accept = [&](Row& row) {
    draft.check_reference(row, "monster", owner, draft.bundle.monsters, "monsters");
    draft.check_reference(row, "skill", use.skill, draft.bundle.skills, "skills");
    if (use.hp_above >= use.hp_below) {
      row.report("hp_above", fmt::format("{} must be less than the {} of hp_below, or the skill "
                                         "is never cast",
                                         use.hp_above, use.hp_below));
    }
    if (const auto skill = draft.bundle.skills.find(use.skill);
        skill != draft.bundle.skills.end() && !row.has("on") && !skill->second.hits.enemies) {
      use.on = CastOn::self;
    }
    const auto monster = draft.bundle.monsters.find(owner);
    if (monster == draft.bundle.monsters.end()) return;
    if (monster->second.skills.size() == Monster::max_skills) {
      return row.report("monster", fmt::format("{} has {} rows already, which is the most", owner,
                                               Monster::max_skills));
    }
    monster->second.skills.push_back(use);
  };
  draft.read({"monster_skills",
              {
                  required(whole("monster", owner, 1, limits::id)),
                  required(whole("skill", use.skill, 1, limits::id)),
                  whole("hp_below", use.hp_below, 1, 100),
                  whole("hp_above", use.hp_above, 0, 99),
                  duration("after", use.after),
                  flag("once", use.once),
                  keyword("on", use.on, {"target", "self", "random"}),
              },
              accept,
              false});
}

}  // namespace troupe::content
