#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "troupe/battle_mirror.hpp"
#include "troupe/extension.hpp"
#include "troupe/kind.hpp"

/// The built-in kind "battle", as a game's extension sees it: a tower-defense level, in which
/// players spend cost to deploy operators against waves of enemies. docs/reference/rules.md states
/// its rules.
namespace troupe::battle {

/// Why a deployment or a retreat is refused.
namespace refusal {
inline constexpr const char* battle_over = "battleOver";
inline constexpr const char* unknown_operator = "unknownOperator";
inline constexpr const char* not_deployable = "notDeployable";
inline constexpr const char* operator_limit = "operatorLimit";
inline constexpr const char* occupied = "occupied";
inline constexpr const char* not_enough_cost = "notEnoughCost";
inline constexpr const char* no_operator = "noOperator";
}  // namespace refusal

/// A defender that a player has deployed on a cell.
struct Operator {
  ObjectId id{};
  const content::Operator* row = nullptr;
  grid::Cell cell;
  grid::Direction facing{};
  int hp = 0;
  RepeatTimer attacks;  ///< When it may next attack.
};

/// An attacker that walks along one of the level's paths to the base.
struct Enemy {
  std::uint32_t number = 0;  ///< Its place in the level's list, from 1.
  int hp = 0;                ///< An extension may lower it. At 0, the enemy dies in this tick.
  const content::Enemy* row = nullptr;
  combat::Position position;
  Tick entered_at = 0;
  RepeatTimer attacks;                         ///< When it may next attack.
  std::span<const content::Point> path_ahead;  ///< Begins at the last waypoint that it passed.
  double distance_to_waypoint = 0;             ///< From the start of the path to that waypoint.
};

/// Something that happened in this tick.
struct Event {
  /// An operator that dies is a `fall`, and an enemy that dies is a `kill`. An enemy that reaches
  /// the base is a `leak`.
  enum class Kind : std::uint8_t { deploy, retreat, fall, kill, leak, refused, settle };

  Kind kind{};
  std::uint32_t id = 0;  ///< An operator's id or an enemy's number.
  grid::Cell cell;       ///< The operator's cell.
  int left = 0;  ///< The cost after a deployment or a retreat, or the base's hp after a leak.
  const char* reason = nullptr;  ///< Of a refusal.
  std::uint32_t row = 0;         ///< The row's id of the one who died, for a kill or a fall.
};

/// One running battle.
class Battle {
 public:
  /// Cost grows by fractions, so it is counted in millionths.
  static constexpr std::int64_t million = 1'000'000;

  content::SharedBundle content;
  const content::Blueprint* blueprint;  ///< The room's row in `content`.
  TickLength tick_length;
  int tick_ms;  ///< Rounded, at a rate such as 60 Hz.
  Tick tick = 0;
  Tick ended_at = 0;  ///< 0 until the battle is won or lost.
  std::int64_t cost_millionths;
  int base_hp;
  std::vector<Operator> operators;  ///< In order of deployment.
  std::vector<Enemy> enemies;       ///< Those on the field, by rising number.

  const content::BattleLayout& layout() const { return blueprint->battle; }
  int cost() const { return static_cast<int>(cost_millionths / million); }
  bool is_over() const { return ended_at != 0; }

  /// How many of the level's enemies have not entered yet.
  std::uint32_t enemies_to_come() const;

 private:
  friend struct BattleImpl;  // Every Battle is the public part of one of these.

  Battle(content::SharedBundle bundle, const content::Blueprint& row, TickLength length);
  Battle(Battle&&) = default;
  Battle& operator=(Battle&&) = default;
  ~Battle() = default;
};

/// A request to deploy an operator.
struct Deployment {
  grid::Cell cell;
  grid::Direction facing{};
  content::OperatorId kind = 0;  ///< 0 means the level's first kind that the player may use.
  ObjectId player{};             ///< Its loadout limits the kinds. ObjectId::none has no limit.
};

/// How a battle ended.
struct Outcome {
  const char* result = "";  ///< "win" or "lose", unless an extension gives another string literal.
  std::int64_t score = 0;
  std::uint32_t seconds = 0;
  Amounts rewards;
};

/// Both return the reason for a refusal, or null.
const char* deploy(Battle& battle, const Deployment& deployment);
const char* retreat(Battle& battle, ObjectId id);

/// Returns the living enemy with that number, or null.
Enemy* find_enemy(Battle& battle, std::uint32_t number);

/// Adds cost, up to the level's maximum. A negative amount takes cost away, down to 0.
void gain_cost(Battle& battle, std::int64_t millionths);

/// A game's own rules for a battle. Its end_tick() runs after the attacks, and before the dead are
/// removed and the battle is won or lost.
class Extension : public extension::Extension<Battle> {
 public:
  /// Both return the damage that the victim takes instead.
  virtual int on_enemy_damage(const Battle& /*battle*/, const Enemy& /*victim*/,
                              const Operator& /*by*/, int damage) {
    return damage;
  }
  virtual int on_operator_damage(const Battle& /*battle*/, const Operator& /*victim*/,
                                 const Enemy& /*by*/, int damage) {
    return damage;
  }

  /// Runs for each `kill` and `fall` of the tick, after the dead are removed.
  virtual void on_death(Battle& /*battle*/, Event /*death*/) {}

  /// May change the result, the score and the rewards. A report of the last tick calls it again.
  virtual void on_settlement(const Battle& /*battle*/, Outcome& /*outcome*/) const {}
};

using ExtensionFactory = extension::Factory<Extension>;

/// The kind "battle". With a factory, add it to the registry in place of the plain one.
room::Kind kind(const ExtensionFactory& factory = {});

}  // namespace troupe::battle
