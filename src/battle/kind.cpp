#include "battle/kind.hpp"

#include <utility>

#include "battle/encoding.hpp"
#include "battle/scenario.hpp"
#include "battle/script.hpp"
#include "extension/extended.hpp"
#include "script/scenario/scenario.hpp"
#include "troupe/reason.hpp"
#include "troupe/wire.hpp"

namespace troupe::battle {
namespace {

/// Its player has no body in it, and sees all of it.
class BattleSimulation : public room::Simulation {
 public:
  using State = Battle;
  using Hooks = Extension;
  using Script = battle::Script;
  using Input = wire::battle::Input;
  using Scene = wire::battle::Scene;
  using Snapshot = wire::battle::Snapshot;
  using Frame = wire::battle::Frame;
  using Saved = stored::battle::Battle;

  explicit BattleSimulation(Battle battle) : battle_(std::move(battle)) {}

  void begin_tick(Tick tick, room::Effects& /*effects*/) override {
    battle::begin_tick(battle_, tick);
  }

  void end_tick(room::Effects& effects) override {
    battle::end_tick(battle_);
    if (battle_.ended_at != battle_.tick) return;
    Outcome outcome = outcome_of(battle_);
    if (effects.settlement) return;  // Its script has finished it.
    effects.settlement = {outcome.result, outcome.score, outcome.seconds,
                          std::move(outcome.rewards)};
  }

  bool enter(const room::Entrant& entrant) override {
    set_loadout(entrant.player, entrant.loadout);
    return true;
  }

  bool leave(ObjectId player, wire::Avatar::Builder /*avatar*/) override {
    battle_.rosters.erase(player);
    return false;
  }

  void set_loadout(ObjectId player, const room::Loadout& loadout) override {
    battle_.rosters.erase(player);
    if (loadout.operators) battle_.rosters[player] = *loadout.operators;
  }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader input,
            room::Effects& effects) override {
    if (const char* reason = obey(player, input.getAs<Input>())) {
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

  // Only an extension or a script asks for one.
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
  Battle& state() { return battle_; }
  const Battle& state() const { return battle_; }

  // Like every frame, it has the state.
  void write_blank_frame(capnp::AnyPointer::Builder frame) const {
    battle::write_snapshot(battle_, frame.initAs<Frame>().initState());
  }

 private:
  // Gives the reason for a refusal, or null.
  const char* obey(ObjectId player, wire::battle::Input::Reader input) {
    if (input.isRetreat()) return retreat(battle_, ObjectId{input.getRetreat()});
    if (!input.isDeploy()) return reason::malformed;
    const auto order = input.getDeploy();
    const auto facing = room::direction_of(order.getFacing());
    if (!facing) return reason::malformed;
    return deploy(battle_, {{order.getX(), order.getY()}, *facing, order.getKind(), player});
  }

  Battle battle_;
};

using ExtendedBattle = extension::Extended<BattleSimulation>;

}  // namespace

room::Kind kind(const ExtensionPlan& plan) {
  const auto create = [plan](const room::Origin& origin) {
    return std::make_unique<ExtendedBattle>(
        Battle(origin.content, *origin.blueprint, origin.tick_length()), origin,
        plan.make_for(*origin.blueprint));
  };
  const auto resume = [plan](const room::Origin& origin, Tick tick,
                             capnp::AnyPointer::Reader state) {
    const auto saved = state.getAs<stored::battle::Battle>();
    Battle battle(origin.content, *origin.blueprint, origin.tick_length());
    battle.tick = tick;
    restore(battle, saved);
    return std::make_unique<ExtendedBattle>(std::move(battle), origin,
                                            plan.make_for(*origin.blueprint), saved);
  };
  return script::with_step_scenarios(plan.versioned(
      {.name = "battle",
       .rules_version = 2,
       .state_version = 2,
       .create = create,
       .restore = resume,
       .simulate = [plan](const auto& scenario) { simulate(scenario, plan); },
       .check = [](const auto& content) { return script::check_scripts(content, "battle"); },
       .takes_any_tick_rate = true}));
}

room::Kind kind() {
  return kind({});
}

}  // namespace troupe::battle
