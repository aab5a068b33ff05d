#pragma once

#include <optional>
#include <string>

#include "battle/extension.hpp"
#include "extension/scripted.hpp"

namespace troupe::battle {

/// A battle's script. conf/lua/battle.lua describes its hooks and methods to a game's author.
class Script final : public extension::Scripted<Extension, Battle> {
 public:
  using Scripted::Scripted;

  void add_methods(lua_State* lua, int room_methods, int player_methods) const override;

  int on_enemy_damage(const Battle& battle, const Enemy& victim, const Operator& by,
                      int damage) override;
  int on_operator_damage(const Battle& battle, const Operator& victim, const Enemy& by,
                         int damage) override;
  void on_death(Battle& battle, Event death) override;
  void on_settlement(const Battle& battle, Outcome& outcome) const override;

 private:
  int ask_damage(const char* hook, std::uint32_t victim, std::uint32_t by, int damage) const;
  void read_outcome(lua_State* lua, Outcome& outcome) const;

  // `settle` runs once, though reports of its tick ask again.
  mutable std::optional<Outcome> settled_;
  mutable std::string result_;
};

}  // namespace troupe::battle
