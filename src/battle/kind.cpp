#include "battle/kind.hpp"

#include <utility>

#include "battle/encoding.hpp"
#include "battle/scenario.hpp"
#include "core/reason.hpp"
#include "room/terrain.hpp"

namespace troupe::battle {
namespace {

/// Its player has no body in it, and sees all of it.
class BattleSimulation final : public room::Simulation {
 public:
  explicit BattleSimulation(Battle battle) : battle_(std::move(battle)) {}

  void begin_tick(Tick tick, room::Effects& /*effects*/) override {
    battle::begin_tick(battle_, tick);
  }

  void end_tick(room::Effects& effects) override {
    battle::end_tick(battle_);
    if (battle_.ended_at != battle_.tick) return;
    Outcome outcome = outcome_of(battle_);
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
    if (const char* reason = obey(player, input.getAs<wire::battle::Input>())) {
      effects.refusals.push_back({player, number, reason});
    }
  }

  bool switch_content(const content::SharedBundle& /*content*/,
                      const content::Blueprint& /*blueprint*/) override {
    return false;
  }

  void save(capnp::AnyPointer::Builder state) const override {
    battle::save(battle_, state.initAs<stored::battle::Battle>());
  }

  void write_scene(capnp::AnyPointer::Builder scene) const override {
    battle::write_scene(battle_, scene.initAs<wire::battle::Scene>());
  }

  void write_snapshot(ObjectId /*player*/, capnp::AnyPointer::Builder snapshot) override {
    battle::write_snapshot(battle_, snapshot.initAs<wire::battle::Snapshot>());
  }

  room::Sight sight_of(ObjectId /*player*/) const override { return {}; }
  void write_own_frame(ObjectId /*player*/, capnp::AnyPointer::Builder /*frame*/) override {}

  bool write_frame(std::uint32_t /*view*/, capnp::AnyPointer::Builder frame) override {
    if (battle_.is_over() && battle_.tick > battle_.ended_at) return false;
    battle::write_frame(battle_, frame.initAs<wire::battle::Frame>());
    return true;
  }

  void report_events(nlohmann::ordered_json& events) const override {
    battle::report_events(battle_, events);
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

std::unique_ptr<room::Simulation> create_battle(const room::Origin& origin) {
  return std::make_unique<BattleSimulation>(
      Battle(origin.content, *origin.blueprint, origin.tick_ms));
}

std::unique_ptr<room::Simulation> restore_battle(const room::Origin& origin, Tick tick,
                                                 capnp::AnyPointer::Reader state) {
  Battle battle(origin.content, *origin.blueprint, origin.tick_ms);
  battle.tick = tick;
  restore(battle, state.getAs<stored::battle::Battle>());
  return std::make_unique<BattleSimulation>(std::move(battle));
}

}  // namespace

room::Kind kind() {
  return {
      .name = "battle", .create = create_battle, .restore = restore_battle, .simulate = simulate};
}

}  // namespace troupe::battle
