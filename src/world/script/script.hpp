#pragma once

#include "extension/scripted.hpp"
#include "world/extension.hpp"

namespace troupe::world {

/// A world's script. conf/lua/world.lua describes its hooks and methods to a game's author.
class Script final : public extension::Scripted<Extension, World> {
 public:
  using Scripted::Scripted;

  /// Leaves its players' data and balances with the world, before a reload removes the script.
  void hand_over_accounts();

  void add_methods(lua_State* lua, int room_methods, int player_methods) const override;

  std::int64_t on_damage(const World& world, Random& random, const Creature& victim, ObjectId by,
                         std::int64_t damage) override;
  void on_damaged(World& world, Creature& victim, ObjectId by, std::int64_t damage) override;
  void on_rewards(const World& world, Random& random, const Creature& monster, ObjectId killer,
                  std::vector<room::Reward>& payouts) override;
  void on_figures(const World& world, ObjectId player, Figures& figures) override;
  void on_death(World& world, Creature& dead, ObjectId killer) override;
  void on_effect(World& world, const combat::Skill& skill, ObjectId by, Creature& victim) override;
  bool behave(World& world, std::string_view behaviour, Creature& monster) override;

 private:
  void adopt_players() override;
};

}  // namespace troupe::world
