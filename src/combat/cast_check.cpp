#include "troupe/combat.hpp"

namespace troupe::combat {

const char* check_aim(const Skill& skill, const std::optional<Aim>& aim) {
  if (!needs_target(skill)) return nullptr;
  if (!aim) return refusal::no_target;
  if (skill.kind == SkillKind::target && !aim->may_hit) return refusal::wrong_target;
  if (!within(skill.range + aim->leeway, aim->from, aim->to)) return refusal::out_of_range;
  return aim->in_sight ? nullptr : refusal::no_line_of_sight;
}

const char* check_cast(const CastAttempt& attempt, const Cooldowns& cooldowns) {
  if (!attempt.alive) return refusal::dead;
  if (attempt.stunned) return refusal::stunned;
  if (attempt.skill == nullptr) return refusal::unknown_skill;
  const Skill& skill = *attempt.skill;
  if (const char* reason = check_aim(skill, attempt.aim)) return reason;
  if (cooldowns.is_cooling(skill, attempt.tick)) return refusal::on_cooldown;
  if (cooldowns.waits_for_gcd(skill, attempt.tick)) return refusal::global_cooldown;
  return attempt.mana + tolerance < skill.mana ? refusal::not_enough_mana : nullptr;
}

}  // namespace troupe::combat
