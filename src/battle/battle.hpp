#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "battle/route.hpp"
#include "troupe/content.hpp"
#include "troupe/core.hpp"

namespace troupe::battle {

namespace refusal {
inline constexpr const char* battle_over = "battleOver";
inline constexpr const char* unknown_operator = "unknownOperator";
inline constexpr const char* not_deployable = "notDeployable";
inline constexpr const char* operator_limit = "operatorLimit";
inline constexpr const char* occupied = "occupied";
inline constexpr const char* not_enough_cost = "notEnoughCost";
inline constexpr const char* no_operator = "noOperator";
}  // namespace refusal

struct Operator {
  ObjectId id{};
  const content::Operator* row = nullptr;
  grid::Cell cell;
  grid::Direction facing{};
  int hp = 0;
  RepeatTimer attacks;
};

struct Enemy {
  std::uint32_t number = 0;  ///< Its place in the level's list, from 1.
  int hp = 0;
  const content::Enemy* row = nullptr;
  Tick entered_at = 0;
  RepeatTimer attacks;
  Route route;
};

struct Event {
  enum class Kind : std::uint8_t { deploy, retreat, fall, kill, leak, refused, settle };

  Kind kind{};
  std::uint32_t id = 0;  ///< An operator's id or an enemy's number.
  grid::Cell cell;       ///< The operator's.
  int left = 0;          ///< Cost after a deployment or a retreat; the base's hp after a leak.
  const char* reason = nullptr;
  std::uint32_t row = 0;  ///< Of the one who died, for a kill or a fall.
};

class Extension;

/// The whole state of a battle.
struct Battle {
  static constexpr std::int64_t million = 1'000'000;

  Battle(content::SharedBundle bundle, const content::Blueprint& plan, TickLength length);

  content::SharedBundle content;
  const content::Blueprint* blueprint;
  TickLength tick_length;
  int tick_ms;  ///< Rounded, at a rate such as 60 Hz.
  Tick tick = 0;
  Tick waited = 0;  ///< For the first operator. The waves' times count from then.
  Tick ended_at = 0;
  std::int64_t cost_millionths;
  int base_hp;
  /// The latest tick that a retreating operator was waiting for. New operators wait for it too.
  Tick redeployed_ready_at = 0;
  IdAllocator operator_ids;
  std::vector<Operator> operators;      ///< In order of deployment.
  std::vector<Enemy> enemies;           ///< By rising number.
  std::vector<std::uint32_t> schedule;  ///< Every enemy's number, by the tick when it enters.
  std::uint32_t entered = 0;
  std::map<ObjectId, std::vector<content::OperatorId>>
      rosters;                         ///< Players who may field only these.
  std::vector<Event> events;           ///< This tick's.
  std::vector<Extension*> extensions;  ///< The game's own rules: those in C++, then its script.

  const content::BattleLayout& layout() const { return blueprint->battle; }
  int cost() const { return static_cast<int>(cost_millionths / million); }
  bool is_over() const { return ended_at != 0; }
  Tick entry_tick(std::uint32_t number) const;

  /// The level's enemy of that number, unhurt, where it is at this tick.
  Enemy enemy(std::uint32_t number) const;
};

struct Deployment {
  grid::Cell cell;
  grid::Direction facing{};
  content::OperatorId kind = 0;  ///< 0 for the first on offer that the player may field.
  ObjectId player{};
};

struct Outcome {
  const char* result = "";
  std::int64_t score = 0;
  std::uint32_t seconds = 0;
  Amounts rewards;
};

/// A tick's inputs come between these two.
void begin_tick(Battle& battle, Tick tick);
void end_tick(Battle& battle);

/// Both give the reason for a refusal, or null.
const char* deploy(Battle& battle, const Deployment& deployment);
const char* retreat(Battle& battle, ObjectId id);

/// Of a battle that is over.
Outcome outcome_of(const Battle& battle);

/// The living enemy of that number, or null.
Enemy* find_enemy(Battle& battle, std::uint32_t number);

/// Adds cost, as far as the level's maximum allows. A negative amount takes it away, down to 0.
void gain_cost(Battle& battle, std::int64_t millionths);

}  // namespace troupe::battle
