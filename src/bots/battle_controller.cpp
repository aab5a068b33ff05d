#include "bots/controller.hpp"
#include "troupe/battle_mirror.hpp"

namespace troupe::bots {
namespace {

// Deploys operators in a battle. A battle is small, so the bot always keeps the whole mirror.
class BattleController final : public Controller {
 public:
  explicit BattleController(const BotContext& context) : context_(context) {}

  void on_scene(wire::RoomData::Reader data) override {
    mirror_.apply_scene(data.getBody().getAs<wire::battle::Scene>());
  }

  void on_snapshot(wire::RoomData::Reader data) override {
    mirror_.apply_snapshot(data.getTick(), data.getBody().getAs<wire::battle::Snapshot>());
  }

  std::uint64_t on_frame(wire::RoomData::Reader data) override {
    const battle::Mirror::Counts before = mirror_.counts();
    mirror_.apply_frame(data.getTick(), data.getBody().getAs<wire::battle::Frame>());
    context_.stats.traffic.damage += mirror_.counts().damage - before.damage;
    context_.stats.traffic.deaths += mirror_.counts().deaths - before.deaths;
    return mirror_.counts().deployments - before.deployments;
  }

  bool matches(wire::RoomData::Reader data) override {
    return mirror_.matches(data.getTick(), data.getBody().getAs<wire::battle::Snapshot>());
  }

  bool can(Action::Type type) const override { return type == Action::Type::deploy; }

  std::uint32_t act(const Action& action, std::uint32_t /*turn*/) override {
    const grid::Cell cell = action.at ? *action.at : random_cell();
    return context_.client.play([&](capnp::AnyPointer::Builder body) {
      auto deploy = body.initAs<wire::battle::Input>().initDeploy();
      deploy.setX(cell.x);
      deploy.setY(cell.y);
    });
  }

 private:
  grid::Cell random_cell() {
    const grid::Area bounds = mirror_.terrain().bounds();
    const std::vector<int>& rows = mirror_.deploy_rows();
    if (rows.empty()) return bounds.min;
    return {bounds.min.x + static_cast<int>(context_.random.below(bounds.width())),
            rows[context_.random.below(rows.size())]};
  }

  BotContext context_;
  battle::Mirror mirror_;
};

}  // namespace

std::unique_ptr<Controller> make_battle_controller(const BotContext& context) {
  return std::make_unique<BattleController>(context);
}

}  // namespace troupe::bots
