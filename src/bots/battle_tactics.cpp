#include "bots/tactics.hpp"
#include "troupe/battle_mirror.hpp"

namespace troupe::bots {
namespace {

// A battle is small, so its bot always keeps the whole mirror.
class BattleTactics final : public Tactics {
 public:
  explicit BattleTactics(const Means& means) : means_(means) {}

  void see_scene(wire::RoomData::Reader data) override {
    mirror_.apply_scene(data.getBody().getAs<wire::battle::Scene>());
  }

  void see_snapshot(wire::RoomData::Reader data) override {
    mirror_.apply_snapshot(data.getTick(), data.getBody().getAs<wire::battle::Snapshot>());
  }

  std::uint64_t see_frame(wire::RoomData::Reader data) override {
    const battle::Mirror::Counts before = mirror_.counts();
    mirror_.apply_frame(data.getTick(), data.getBody().getAs<wire::battle::Frame>());
    means_.tally.traffic.damage += mirror_.counts().damage - before.damage;
    means_.tally.traffic.deaths += mirror_.counts().deaths - before.deaths;
    return mirror_.counts().deployments - before.deployments;
  }

  bool matches(wire::RoomData::Reader data) override {
    return mirror_.matches(data.getTick(), data.getBody().getAs<wire::battle::Snapshot>());
  }

  bool can(Action::Verb verb) const override { return verb == Action::Verb::deploy; }

  std::uint32_t act(const Action& action, std::uint32_t /*turn*/) override {
    const grid::Cell cell = action.at ? *action.at : any_cell();
    return means_.client.play([&](capnp::AnyPointer::Builder body) {
      auto deploy = body.initAs<wire::battle::Input>().initDeploy();
      deploy.setX(cell.x);
      deploy.setY(cell.y);
    });
  }

 private:
  grid::Cell any_cell() {
    const grid::Area bounds = mirror_.terrain().bounds();
    const std::vector<int>& rows = mirror_.deploy_rows();
    if (rows.empty()) return bounds.min;
    return {bounds.min.x + static_cast<int>(means_.random.below(bounds.width())),
            rows[means_.random.below(rows.size())]};
  }

  Means means_;
  battle::Mirror mirror_;
};

}  // namespace

std::unique_ptr<Tactics> make_battle_tactics(const Tactics::Means& means) {
  return std::make_unique<BattleTactics>(means);
}

}  // namespace troupe::bots
