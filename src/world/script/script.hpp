#pragma once

#include "extension/script_extension.hpp"
#include "world/rules.hpp"

namespace troupe::world {

/// Passes a world's hooks on to its Lua script. conf/lua/world.lua describes the hooks and methods
/// for a game's author.
class Script final : public extension::ScriptExtension<Extension, WorldImpl> {
 public:
  using ScriptExtension::ScriptExtension;

  /// Copies the players' data and balances to the world. Call it before a reload removes the
  /// script.
  void save_accounts_to_world();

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
