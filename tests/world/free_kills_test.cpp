// A seeded search for a way to kill a monster, and be paid, before it lands a hit.

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "world/rules.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

using grid::Cell;
using grid::Direction;
using world::CreatureImpl;

constexpr int side = 24;
constexpr std::uint32_t bite = 1;
constexpr std::uint32_t shot = 2;
constexpr std::uint32_t venom = 1;
constexpr std::uint32_t snare = 2;
constexpr std::uint32_t wolf = 1;
constexpr std::uint32_t sheep = 2;
constexpr std::array directions{Direction::up, Direction::right, Direction::down, Direction::left};

enum class Layout : std::uint8_t { open, rocks, pillar, wall_with_gaps, sealed_wall, lanes, count };
enum class Tactic : std::uint8_t { stand, kite, sidestep, hide, circle, wander, count };

enum class Shots : std::uint8_t { plain, hindering };

using Fault = void (*)(content::Monster&);

template <class Item>
Item one_of(Random& random, std::initializer_list<Item> items) {
  return items.begin()[random.below(items.size())];
}

int between(Random& random, int least, int most) {
  return least + static_cast<int>(random.below(most - least + 1));
}

std::shared_ptr<grid::Map> draw_map(Random& random) {
  auto map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {side - 1, side - 1}});
  const auto layout = static_cast<Layout>(random.below(static_cast<int>(Layout::count)));
  const int size = between(random, 1, 4);
  const int gap = between(random, 0, side - 1);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const int from_middle = std::max(std::abs(x - side / 2), std::abs(y - side / 2));
      const bool is_gap = y == gap || y == (gap + 2 * size) % side;
      if ((layout == Layout::rocks && between(random, 0, 11) < size) ||
          (layout == Layout::pillar && from_middle < size) ||
          (layout == Layout::wall_with_gaps && x == side / 2 && !is_gap) ||
          (layout == Layout::sealed_wall && x == side / 2) ||
          (layout == Layout::lanes && y % 2 == 1 && x % (4 * size) != 0)) {
        map->set_wall({x, y});
      }
    }
  }
  return map;
}

/// One or two shooters against a wolf with the default stats, among some sheep.
///
/// The wolf is at least as fast as they are, and has the hp to survive crossing their range on open
/// ground with some steps to spare. A quicker kill is one that they could have had standing still.
class Hunt {
 public:
  Hunt(std::uint64_t seed, Fault fault, Shots shots)
      : random_{seed},
        content_(draw_content(fault, shots)),
        world_(content_, content_->blueprints.at("arena"), one_of(random_, {20, 50, 100}), seed) {
    const Cell den = free_cell_near({side / 2, side / 2}, 5);
    wolf_ = add_monster(world_, content_->monsters.at(wolf), den)->id;
    for (int i = one_of(random_, {0, 0, 2, 8}); i > 0; --i) {
      add_monster(world_, content_->monsters.at(sheep), free_cell_near(den, 3));
    }
    for (std::uint32_t serial = 1; serial <= shooter_count_; ++serial) {
      add_player(world_, player_id(serial), "", figures_for(world_, 0, {}), free_cell_near(den, 7));
      shooters_.push_back({player_id(serial),
                           static_cast<Tactic>(random_.below(static_cast<int>(Tactic::count))),
                           between(random_, 1, 12), between(random_, 1, 3), between(random_, 0, 3),
                           between(random_, 1, 20)});
    }
  }

  enum class End : std::uint8_t { wolf_hit, stalemate, free_kill };

  End run() {
    for (Tick tick = 1; tick <= 3 * kill_ms_ / world_.tick_ms; ++tick) {
      begin_tick(world_, tick);
      for (Shooter& shooter : shooters_) act(shooter);
      end_tick(world_);
      for (const world::Event& event : world_.events) {
        if (event.kind == world::Event::Kind::damage && event.other == wolf_) return End::wolf_hit;
        if (event.kind == world::Event::Kind::reward) return End::free_kill;
      }
    }
    return End::stalemate;
  }

 private:
  struct Shooter {
    ObjectId id{};
    Tactic tactic{};
    int rhythm = 1;  ///< Ticks between sidesteps.
    int width = 1;   ///< Of a sidestep, in cells.
    int way = 0;
    Tick first_shot = 0;
    int steps = 0;
  };

  // A stun, a root or a slow.
  combat::Buff draw_snare() {
    const int slow = one_of(random_, {0, 0, 100, 100, 30, 50, 90});
    return {.id = snare,
            .duration = Duration::of_ms(one_of(random_, {100, 400, 1500, 10'000})),
            .stun = slow == 0,
            .slow = slow};
  }

  content::SharedBundle draw_content(Fault fault, Shots shots) {
    using combat::SkillKind;
    content::Bundle content;
    const int range = between(random_, 3, 12);
    const int interval_ms = one_of(random_, {200, 500, 800, 1000});
    const double speed = one_of(random_, {3.0, 5.0, 10.0});
    const SkillKind attack = one_of(
        random_, {SkillKind::melee, SkillKind::melee, SkillKind::target, SkillKind::projectile});
    content.skills[bite] = {.id = bite,
                            .kind = attack,
                            .range = 4,
                            .cast = Duration::of_ms(one_of(random_, {0, 0, 300})),
                            .cooldown = Duration::of_ms(500),
                            .damage = 1,
                            .speed = 10,
                            .hits = {true, false, false},
                            .line_of_sight = true};
    content.skills[shot] = {.id = shot,
                            .range = static_cast<double>(range),
                            .cooldown = Duration::of_ms(interval_ms),
                            .damage = 10};
    if (shots == Shots::hindering) {
      content.skills[shot].buff = snare;
      content.buffs[snare] = draw_snare();
    } else if (random_.below(4) == 0) {
      content.skills[shot].damage = 0;
      content.skills[shot].buff = venom;
      const Duration period = Duration::of_ms(interval_ms);
      content.buffs[venom] = {
          .id = venom, .duration = Duration::of_ms(60'000), .dot = 10, .period = period};
    }
    if (shooter_count_ == 2 && random_.below(3) == 0) {
      content.skills[shot].taunt = Duration::of_ms(1000);
    }

    // A wind-up or a projectile takes three misses to show that it is being dodged.
    const bool can_miss =
        attack == SkillKind::projectile || content.skills[bite].cast != Duration{};
    kill_ms_ = static_cast<int>((1.5 * range + 8) / speed * 1000) + (can_miss ? 2000 : 0);
    const int hp = 10 * static_cast<int>(shooter_count_) * (kill_ms_ / interval_ms + 2);
    content.monsters[wolf] = {.id = wolf,
                              .hp = hp,
                              .speed = speed,
                              .skill = bite,
                              .search = one_of(random_, {0, 5, 10}),
                              .chase = one_of(random_, {8, 20, 60}),
                              .reach = attack == SkillKind::melee ? 1 : 4,
                              .rewards = {{"gold", 10}}};
    if (fault != nullptr) fault(content.monsters[wolf]);
    content.monsters[sheep] = {
        .id = sheep, .speed = one_of(random_, {0.0, 5.0}), .search = 0, .retaliates = false};
    content.levels = {
        {.hp = 100, .speed = speed * one_of(random_, {1.0, 1.0, 0.8, 0.5}), .skills = {shot}}};
    content.blueprints["arena"] = {
        .name = "arena", .map = draw_map(random_), .world = {.pvp = false}};
    return std::make_shared<const content::Bundle>(std::move(content));
  }

  Cell free_cell_near(Cell centre, int spread) {
    return *world_.occupancy.nearest_free({centre.x + between(random_, -spread, spread),
                                           centre.y + between(random_, -spread, spread)});
  }

  // The free step that scores most, if any scores more than standing.
  std::optional<Direction> best_step(Cell from, auto score) {
    std::optional<Direction> best;
    int most = score(from);
    for (const Direction direction : directions) {
      const Cell next = grid::neighbour(from, direction);
      if (!world_.occupancy.is_free(next) || score(next) <= most) continue;
      best = direction;
      most = score(next);
    }
    return best;
  }

  std::optional<Direction> choose_step(Shooter& shooter, Cell from, Cell beast) {
    const int range = static_cast<int>(content_->skills.at(shot).range);
    switch (shooter.tactic) {
      case Tactic::kite:
        return best_step(from,
                         [&](Cell cell) { return -std::abs(manhattan(cell, beast) - range); });
      case Tactic::sidestep:
        if (world_.tick % shooter.rhythm != 0) return std::nullopt;
        return directions.at((shooter.way + shooter.steps++ / shooter.width % 2 * 2) % 4);
      case Tactic::hide:  // It lengthens the wolf's way, within its own range.
        return best_step(from, [&](Cell cell) {
          const auto path = finder_.find(world_.map(), beast, cell, 40);
          return (path ? path->cells : 40) - 3 * std::max(0, manhattan(cell, beast) - range);
        });
      case Tactic::circle:
        if (++shooter.steps % (shooter.rhythm + 2) == 0 ||
            !world_.occupancy.is_free(grid::neighbour(from, directions.at(shooter.way)))) {
          shooter.way = (shooter.way + 1) % 4;
        }
        return directions.at(shooter.way);
      case Tactic::wander:
        return directions.at(random_.below(4));
      default:
        return std::nullopt;
    }
  }

  void act(Shooter& shooter) {
    CreatureImpl& player = *world_.find(shooter.id);
    if (player.step_timer.is_due(world_.tick)) {
      const auto step = choose_step(shooter, player.cell, world_.find(wolf_)->cell);
      if (step) request_move(world_, player, {*step});
    }
    if (world_.tick >= shooter.first_shot) request_cast(world_, player, {shot, wolf_});
  }

  Random random_;
  std::uint32_t shooter_count_ = 1 + random_.below(2);
  int kill_ms_ = 0;
  content::SharedBundle content_;
  world::WorldImpl world_;
  ObjectId wolf_{};
  std::vector<Shooter> shooters_;
  grid::PathFinder finder_;
};

struct Findings {
  int fights = 0;
  std::vector<int> free_kills;  ///< Their seeds.
};

Findings search(int seeds, Fault fault = nullptr, Shots shots = Shots::plain) {
  Findings findings;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Hunt::End end = Hunt(seed, fault, shots).run();
    if (end == Hunt::End::wolf_hit) ++findings.fights;
    if (end == Hunt::End::free_kill) findings.free_kills.push_back(seed);
  }
  return findings;
}

TEST(FreeKills, NoneIsFound) {
  const int seeds = std::getenv("TROUPE_FULL") != nullptr ? 100'000 : 5000;
  const Findings findings = search(seeds);
  EXPECT_EQ(findings.free_kills, std::vector<int>{});
  EXPECT_GT(findings.fights, seeds / 2) << "most hunts must end in a fight";
}

TEST(FreeKills, NoneIsFoundWithStunsRootsAndSlows) {
  const int seeds = std::getenv("TROUPE_FULL") != nullptr ? 100'000 : 5000;
  const Findings findings = search(seeds, nullptr, Shots::hindering);
  EXPECT_EQ(findings.free_kills, std::vector<int>{});
  EXPECT_GT(findings.fights, seeds / 2) << "most hunts must end in a fight";
}

TEST(FreeKills, AreFoundIfMonstersTolerateEveryStunRootAndSlow) {
  const Findings findings =
      search(300, [](content::Monster& row) { row.patience = 1024; }, Shots::hindering);
  EXPECT_GT(findings.free_kills.size(), 30U);
}

TEST(FreeKills, AreFoundIfMonstersDoNotRetaliate) {
  const Findings findings = search(300, [](content::Monster& row) { row.retaliates = false; });
  EXPECT_GT(findings.free_kills.size(), 10U);
}

TEST(FreeKills, AreFoundIfMonstersNeverLosePatience) {
  const Findings findings = search(1000, [](content::Monster& row) { row.patience = 1024; });
  EXPECT_GT(findings.free_kills.size(), 3U);
}

}  // namespace
}  // namespace troupe::test
