#pragma once

#include "stage.hpp"
#include "troupe/world.hpp"
#include "troupe/world_mirror.hpp"

namespace troupe::test {

inline constexpr ObjectId ann = player_id(1);
inline constexpr ObjectId bob = player_id(2);

/// The skills, buff and monster of arena().
inline constexpr std::uint32_t jab = 1;
inline constexpr std::uint32_t bolt = 2;
inline constexpr std::uint32_t arrow = 3;
inline constexpr std::uint32_t sting = 4;
inline constexpr std::uint32_t poison = 1;
inline constexpr std::uint32_t dummy = 1;

inline std::shared_ptr<grid::Map> strip(int length) {
  return std::make_shared<grid::Map>(grid::Area{{0, 0}, {length - 1, 0}});
}

/// Content with one world, "arena": a strip of 40 cells where players take a step a tick.
inline content::Bundle arena() {
  const Duration second = Duration::of_ms(1000);
  content::Bundle content;
  content.skills[jab] = {.id = jab, .range = 50, .damage = 10};
  content.skills[bolt] = {.id = bolt, .range = 50, .cast = second, .damage = 30};
  content.skills[arrow] = {
      .id = arrow, .kind = combat::SkillKind::projectile, .range = 50, .damage = 5, .speed = 20};
  content.skills[sting] = {
      .id = sting, .range = 50, .cooldown = Duration::of_ms(5000), .gcd = second, .buff = poison};
  content.buffs[poison] = {.id = poison, .duration = second, .dot = 1};
  content.monsters[dummy] = {.id = dummy, .name = "dummy", .hp = 20, .search = 0};
  content.levels = {{.level = 1, .hp = 100, .speed = 20, .skills = {jab, bolt, arrow, sting}},
                    {.level = 2, .exp = 50, .hp = 150, .speed = 20, .skills = {jab}}};
  content.blueprints["arena"] = {.name = "arena", .kind = "world", .map = strip(40)};
  return content;
}

inline content::WorldLayout& layout_of(content::Bundle& content) {
  return content.blueprints.at("arena").world;
}

class WorldStage : public Stage<world::Mirror, wire::world::Input, wire::world::Scene,
                                wire::world::Snapshot, wire::world::Frame> {
 public:
  explicit WorldStage(const content::Bundle& content, const std::string& name = "arena",
                      std::uint64_t seed = 1, room::Kind kind = world::kind())
      : Stage(std::move(kind), content, name, seed) {}

  /// Takes a tick.
  void place(ObjectId player, int x) {
    step([&] { enter({.player = player, .arrival = grid::Cell{x, 0}}); });
  }

  void move(ObjectId player, grid::Direction direction) {
    play(player, [&](auto input) { input.setMove(room::to_wire(direction)); });
  }

  /// Takes a tick for each cell.
  void walk(ObjectId player, grid::Direction direction, int cells) {
    for (int i = 0; i < cells; ++i) step([&] { move(player, direction); });
  }

  void cast(ObjectId player, combat::SkillId skill, ObjectId target = {}) {
    play(player, [&](wire::world::Input::Builder input) {
      input.initCast().setSkill(skill);
      input.getCast().setTarget(bits_of(target));
    });
  }

  const world::Mirror::Creature& self(ObjectId player) const { return *mirrors.at(player).self(); }
};

constexpr ObjectId monster_id(std::uint32_t serial) {
  return make_id(ObjectType::monster, serial);
}

}  // namespace troupe::test
