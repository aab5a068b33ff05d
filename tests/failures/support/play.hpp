#pragma once

#include <functional>
#include <memory>

#include "cluster/support/player.hpp"

/// How to play the content in tests/fixtures/content.
namespace troupe::harness {

namespace skill {
inline constexpr combat::SkillId strike = 1;  ///< Kills the yard's dummy.
inline constexpr combat::SkillId prick = 2;   ///< Takes 1 hp, so hp counts the inputs taken.
inline constexpr combat::SkillId vow = 3;     ///< Has a cooldown of 60 s, and a buff of 120 s.
inline constexpr combat::SkillId cut = 4;     ///< Takes 1 hp a tick, so each tick has a frame.
inline constexpr combat::SkillId perish = 5;
}  // namespace skill

inline constexpr int full_hp = 1'000'000;
inline constexpr int gold_of_a_dummy = 5;
inline constexpr int gold_of_a_battle = 100;

/// From the yard's spawn.
inline constexpr auto to_cellar = grid::Direction::right;
inline constexpr auto to_closet = grid::Direction::left;

/// Casts on the player itself and waits for the acknowledgement. Throws if it is refused.
void use(Player& player, combat::SkillId skill);

/// Waits for a living dummy, and returns the number of the input that strikes it.
std::uint32_t strike_dummy(Player& player);

/// The sum of the rewards that were announced.
std::int64_t gold_announced(Player& player);

int players_in_view(const Player& player);
void wait_until_in(Player& player, const std::string& blueprint);
void wait_for_epoch(Player& player, std::int64_t epoch);
/// For a room that has a frame in each tick.
void wait_for_ticks(Player& player, int ticks);

/// Calls a function again and again while the test waits.
class Repeat {
 public:
  Repeat(TimeSpan period, std::function<void()> action);

 private:
  struct Timer;
  std::shared_ptr<Timer> timer_;
};

/// Notes when a player sees each tick.
class TickLog {
 public:
  struct Entry {
    bots::Time time;
    std::uint32_t epoch;
    std::uint64_t tick;
  };

  explicit TickLog(Player& player);

  /// The last entry of each epoch, with the first of the next.
  std::vector<std::pair<Entry, Entry>> changes_of_owner() const;

  /// When tick 0 was due, going by the most punctual tick since `from`. It stays the same for as
  /// long as the room keeps time.
  bots::Time origin(bots::Time from, TimeSpan tick_length) const;

 private:
  std::vector<Entry> entries_;
  Repeat sampler_;
};

inline std::int64_t ms_of(TimeSpan span) {
  return std::chrono::round<std::chrono::milliseconds>(span).count();
}

/// Prints the least, the median and the most of some values, for docs/operate/failures.md.
void print_measured(const std::string& what, std::vector<std::int64_t> values);

}  // namespace troupe::harness
