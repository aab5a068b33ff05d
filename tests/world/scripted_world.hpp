#pragma once

#include "scripted_room.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {

/// Every script of scripted_arena() answers `me` with its sender's creature.
inline content::Bundle scripted_arena(const std::string& source,
                                      const content::Bundle& content = arena()) {
  return with_script(
      content, "arena",
      "function game.on.me(room, player) return room:creature(player) end " + source);
}

/// The arena with one dummy, which pays 10 exp and does not fight back.
inline content::Bundle arena_with_dummy() {
  content::Bundle content = arena();
  content.monsters[dummy].rewards = {{"exp", 10}};
  content.monsters[dummy].retaliates = false;
  content.monsters[dummy].respawn = Duration::of_ms(60'000);
  layout_of(content).monsters = {{.monster = dummy, .spawn = {.cell = {10, 0}}}};
  return content;
}

class ScriptedWorld : public ScriptedRoom {
 public:
  explicit ScriptedWorld(const content::Bundle& content, const room::Kind& kind = world::kind())
      : ScriptedRoom(kind, content, "arena") {}

  /// Takes a tick. The players are called player1, player2 and so on.
  room::TickOutcome& join(ObjectId player, const nlohmann::json& data = {},
                          const Amounts& balances = {}, const Bytes& avatar = {}) {
    room::Input input = attach(player, 1);
    auto& entry = std::get<room::Attach>(input.what);
    entry.data = value::from_json(data);
    entry.account_state.balances = balances;
    entry.avatar = avatar;
    return step({input});
  }

  room::TickOutcome& leave(ObjectId player) { return step({{player, room::Remove{"kicked"}}}); }

  room::TickOutcome& hit(ObjectId player, ObjectId target, combat::SkillId skill = jab) {
    return step({play(player, ++last_input, [&](wire::world::Input::Builder input) {
      input.initCast().setSkill(skill);
      input.getCast().setTarget(bits_of(target));
    })});
  }
};

}  // namespace troupe::test
