#include "troupe/battle.hpp"

#include <utility>

#include "battle/encoding.hpp"
#include "battle/scenario.hpp"
#include "battle/script.hpp"
#include "extension/extended_simulation.hpp"
#include "extension/factory.hpp"
#include "script/scenario/scenario.hpp"
#include "troupe/reason.hpp"
#include "troupe/wire.hpp"

namespace troupe::battle {
namespace {

/// Adapts a battle to room::Simulation. Its players have no avatars, and each sees all of it.
/// extension::ExtendedSimulation adds the game's extension and script.
class BattleSimulation : public room::Simulation {
 public:
  // ExtendedSimulation needs these names.
  using State = BattleImpl;
  using Hooks = Extension;
  using Script = battle::Script;
  using Input = wire::battle::Input;
  using Scene = wire::battle::Scene;
  using Snapshot = wire::battle::Snapshot;
  using Frame = wire::battle::Frame;
  using Saved = stored::battle::Battle;

  explicit BattleSimulation(BattleImpl battle) : battle_(std::move(battle)) {}

  void begin_tick(Tick tick, room::Effects& /*effects*/) override {
    battle::begin_tick(battle_, tick);
  }

  void end_tick(room::Effects& effects) override {
    battle::end_tick(battle_);
    if (battle_.ended_at != battle_.tick) return;
    Outcome outcome = outcome_of(battle_);
    if (effects.settlement) return;  // The script has ended the room with its own result.
    effects.settlement = {outcome.result, outcome.score, outcome.seconds,
                          std::move(outcome.rewards)};
  }

  bool enter(const room::Entrant& entrant) override {
    set_loadout(entrant.player, entrant.loadout);
    return true;
  }

  bool leave(ObjectId player, wire::Avatar::Builder /*avatar*/) override {
    battle_.allowed_operators.erase(player);
    return false;
  }

  void set_loadout(ObjectId player, wire::Loadout::Reader loadout) override {
    battle_.allowed_operators.erase(player);
    if (auto operators = room::optional_list(loadout.hasOperators(), loadout.getOperators())) {
      battle_.allowed_operators[player] = std::move(*operators);
    }
  }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader input,
            room::Effects& effects) override {
    if (const char* reason = apply_input(player, input.getAs<Input>())) {
      effects.refusals.push_back({player, number, reason});
    }
  }

  bool switch_content(const content::SharedBundle& /*content*/,
                      const content::Blueprint& /*blueprint*/) override {
    return false;
  }

  void save(capnp::AnyPointer::Builder state) const override {
    battle::save(battle_, state.initAs<Saved>());
  }

  void write_scene(capnp::AnyPointer::Builder scene) const override {
    battle::write_scene(battle_, scene.initAs<Scene>());
  }

  bool has_fixed_scene() const override { return true; }

  void write_snapshot(ObjectId /*player*/, capnp::AnyPointer::Builder snapshot) override {
    battle::write_snapshot(battle_, snapshot.initAs<Snapshot>());
  }

  room::Sight sight_of(ObjectId /*player*/) const override { return {}; }

  // A player has a frame of its own only when an extension or a script has something to add to it.
  void write_own_frame(ObjectId /*player*/, capnp::AnyPointer::Builder frame) override {
    write_blank_frame(frame);
  }

  bool write_frame(std::uint32_t /*view*/, capnp::AnyPointer::Builder frame) override {
    if (battle_.is_over() && battle_.tick > battle_.ended_at) return false;
    battle::write_frame(battle_, frame.initAs<Frame>());
    return true;
  }

  void report_events(nlohmann::ordered_json& events) const override {
    battle::report_events(battle_, events);
  }

 protected:
  BattleImpl& state() { return battle_; }
  const BattleImpl& state() const { return battle_; }

  // Every frame of a battle has the whole state, even one that has no events.
  void write_blank_frame(capnp::AnyPointer::Builder frame) const {
    battle::write_snapshot(battle_, frame.initAs<Frame>().initState());
  }

 private:
  // Returns the reason for a refusal, or null.
  const char* apply_input(ObjectId player, wire::battle::Input::Reader input) {
    if (input.isRetreat()) return retreat(battle_, ObjectId{input.getRetreat()});
    if (!input.isDeploy()) return reason::malformed;
    const auto request = input.getDeploy();
    const auto facing = room::direction_of(request.getFacing());
    if (!facing) return reason::malformed;
    return deploy(battle_, {{request.getX(), request.getY()}, *facing, request.getKind(), player});
  }

  BattleImpl battle_;
};

using ExtendedBattle = extension::ExtendedSimulation<BattleSimulation>;

}  // namespace

room::Kind kind(const ExtensionFactory& factory) {
  const auto create = [factory](const room::Origin& origin) {
    return std::make_unique<ExtendedBattle>(
        BattleImpl(origin.content, *origin.blueprint, origin.tick_length()), origin,
        extension::make_extension(factory, *origin.blueprint));
  };
  const auto restore_room = [factory](const room::Origin& origin, Tick tick,
                                      capnp::AnyPointer::Reader state) {
    const auto saved = state.getAs<stored::battle::Battle>();
    BattleImpl battle(origin.content, *origin.blueprint, origin.tick_length());
    battle.tick = tick;
    restore(battle, saved);
    return std::make_unique<ExtendedBattle>(
        std::move(battle), origin, extension::make_extension(factory, *origin.blueprint), saved);
  };
  return script::with_step_scenarios(extension::with_versions(
      factory,
      {.name = "battle",
       .rules_version = 2,
       .state_version = 2,
       .create = create,
       .restore = restore_room,
       .simulate = [factory](const auto& scenario) { simulate(scenario, factory); },
       .check = [](const auto& content) { return script::check_scripts(content, "battle"); },
       .takes_any_tick_rate = true}));
}

}  // namespace troupe::battle
