#include <optional>
#include <utility>

#include "bots/controller.hpp"
#include "bots/position_tracker.hpp"
#include "troupe/client.hpp"
#include "troupe/grid.hpp"
#include "troupe/world_mirror.hpp"

namespace troupe::bots {
namespace {

/// Walks, casts and travels in a world.
class WorldController final : public Controller {
 public:
  explicit WorldController(const BotContext& context) : context_(context) {
    if (context.verify) mirror_ = std::make_unique<world::Mirror>();
  }

  void on_scene(wire::RoomData::Reader data) override {
    const auto scene = data.getBody().getAs<wire::world::Scene>();
    positions_.apply_scene(scene);
    if (mirror_) mirror_->apply_scene(scene);

    route_.reset();
    if (const auto portals = scene.getPortals(); portals.size() > 0) {
      const auto portal = portals[context_.random.below(portals.size())];
      route_ = {room::Terrain(scene.getTerrain()), {portal.getMinX(), portal.getMinY()}};
    }
  }

  void on_snapshot(wire::RoomData::Reader data) override {
    const auto snapshot = data.getBody().getAs<wire::world::Snapshot>();
    positions_.apply_snapshot(snapshot);
    if (mirror_) mirror_->apply_snapshot(data.getTick(), snapshot);
    known_skills_.clear();
    for (const auto known : snapshot.getOwn().getSkills()) {
      known_skills_.push_back(known.getSkill());
    }
  }

  std::uint64_t on_frame(wire::RoomData::Reader data) override {
    const auto frame = data.getBody().getAs<wire::world::Frame>();
    if (mirror_) mirror_->apply_frame(data.getTick(), frame);
    return positions_.apply_frame(frame, context_.stats.traffic);
  }

  bool matches(wire::RoomData::Reader data) override {
    const std::uint64_t unknown_handles = mirror_->counts().unknown_handles;
    return std::exchange(unknown_handles_, unknown_handles) == unknown_handles &&
           mirror_->matches(data.getTick(), data.getBody().getAs<wire::world::Snapshot>());
  }

  bool can(Action::Type type) const override {
    using enum Action::Type;
    return type == move || type == travel || type == cast;
  }

  std::uint32_t act(const Action& action, std::uint32_t turn) override {
    return context_.client.play([&](capnp::AnyPointer::Builder body) {
      auto input = body.initAs<wire::world::Input>();
      if (action.type == Action::Type::cast) return aim(input.initCast(), action, turn);
      const bool travels = action.type == Action::Type::travel;
      input.setMove(room::to_wire(travels ? direction_to_portal() : random_direction()));
    });
  }

 private:
  struct PortalRoute {
    room::Terrain terrain;
    grid::Cell portal;
    std::optional<grid::Map> map;  // Built at the first step, since most bots never travel.
    grid::PathFinder finder;
  };

  void aim(wire::world::Input::Cast::Builder cast, const Action& action, std::uint32_t turn) {
    const auto& skills = action.skills.empty() ? known_skills_ : action.skills;
    if (!skills.empty()) cast.setSkill(skills[turn % skills.size()]);
    cast.setTarget(positions_.nearest(action.range));
  }

  grid::Direction random_direction() {
    return static_cast<grid::Direction>(context_.random.below(4));
  }

  // Paths ignore creatures, so one step in five is random, to get around them.
  grid::Direction direction_to_portal() {
    if (!route_ || context_.random.below(5) == 0) return random_direction();
    if (!route_->map) route_->map = map_of(route_->terrain);
    const grid::Cell from = positions_.own_cell();
    const auto path = route_->finder.find(*route_->map, from, route_->portal);
    return path ? grid::facing_toward(from, path->first_step) : random_direction();
  }

  BotContext context_;
  PositionTracker positions_;
  std::vector<std::uint32_t> known_skills_;
  std::optional<PortalRoute> route_;
  std::unique_ptr<world::Mirror> mirror_;
  std::uint64_t unknown_handles_ = 0;
};

}  // namespace

std::unique_ptr<Controller> make_world_controller(const BotContext& context) {
  return std::make_unique<WorldController>(context);
}

}  // namespace troupe::bots
