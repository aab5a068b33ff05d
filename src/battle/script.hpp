#pragma once

#include <optional>
#include <string>

#include "battle/battle.hpp"
#include "extension/script_extension.hpp"

namespace troupe::battle {

/// Passes a battle's hooks on to its Lua script. conf/lua/battle.lua describes the hooks and
/// methods for a game's author.
class Script final : public extension::ScriptExtension<Extension, BattleImpl> {
 public:
  using ScriptExtension::ScriptExtension;

  void add_methods(lua_State* lua, int room_methods, int player_methods) const override;

  int on_enemy_damage(const Battle& battle, const Enemy& victim, const Operator& by,
                      int damage) override;
  int on_operator_damage(const Battle& battle, const Operator& victim, const Enemy& by,
                         int damage) override;
  void on_death(Battle& battle, Event death) override;
  void on_settlement(const Battle& battle, Outcome& outcome) const override;

 private:
  int run_damage_hook(const char* hook, std::uint32_t victim, std::uint32_t by, int damage) const;
  void read_outcome(lua_State* lua, Outcome& outcome) const;

  // The script's `settle` hook runs only once. A report of that tick gets the same outcome from
  // here.
  mutable std::optional<Outcome> settled_;
  mutable std::string result_;
};

}  // namespace troupe::battle
