#include <optional>
#include <utility>

#include "bots/radar.hpp"
#include "bots/tactics.hpp"
#include "troupe/client.hpp"
#include "troupe/grid.hpp"
#include "troupe/world_mirror.hpp"

namespace troupe::bots {
namespace {

class WorldTactics final : public Tactics {
 public:
  explicit WorldTactics(const Means& means) : means_(means) {
    if (means.verify) mirror_ = std::make_unique<world::Mirror>();
  }

  void see_scene(wire::RoomData::Reader data) override {
    const auto scene = data.getBody().getAs<wire::world::Scene>();
    radar_.apply_scene(scene);
    if (mirror_) mirror_->apply_scene(scene);

    journey_.reset();
    if (const auto portals = scene.getPortals(); portals.size() > 0) {
      const auto portal = portals[means_.random.below(portals.size())];
      journey_ = {room::Terrain(scene.getTerrain()), {portal.getMinX(), portal.getMinY()}};
    }
  }

  void see_snapshot(wire::RoomData::Reader data) override {
    const auto snapshot = data.getBody().getAs<wire::world::Snapshot>();
    radar_.apply_snapshot(snapshot);
    if (mirror_) mirror_->apply_snapshot(data.getTick(), snapshot);
    known_skills_.clear();
    for (const auto known : snapshot.getOwn().getSkills()) {
      known_skills_.push_back(known.getSkill());
    }
  }

  std::uint64_t see_frame(wire::RoomData::Reader data) override {
    const auto frame = data.getBody().getAs<wire::world::Frame>();
    if (mirror_) mirror_->apply_frame(data.getTick(), frame);
    return radar_.apply_frame(frame, means_.tally.traffic);
  }

  bool matches(wire::RoomData::Reader data) override {
    const std::uint64_t unknown_handles = mirror_->counts().unknown_handles;
    return std::exchange(unknown_handles_, unknown_handles) == unknown_handles &&
           mirror_->matches(data.getTick(), data.getBody().getAs<wire::world::Snapshot>());
  }

  bool can(Action::Verb verb) const override {
    using enum Action::Verb;
    return verb == move || verb == travel || verb == cast;
  }

  std::uint32_t act(const Action& action, std::uint32_t turn) override {
    return means_.client.play([&](capnp::AnyPointer::Builder body) {
      auto input = body.initAs<wire::world::Input>();
      if (action.verb == Action::Verb::cast) return aim(input.initCast(), action, turn);
      const bool travels = action.verb == Action::Verb::travel;
      input.setMove(room::to_wire(travels ? way_to_portal() : any_way()));
    });
  }

 private:
  struct Journey {
    room::Terrain terrain;
    grid::Cell portal;
    std::optional<grid::Map> map;  // Made at the first step, since most bots never travel.
    grid::PathFinder finder;
  };

  void aim(wire::world::Input::Cast::Builder cast, const Action& action, std::uint32_t turn) {
    const auto& skills = action.skills.empty() ? known_skills_ : action.skills;
    if (!skills.empty()) cast.setSkill(skills[turn % skills.size()]);
    cast.setTarget(radar_.nearest(action.range));
  }

  grid::Direction any_way() { return static_cast<grid::Direction>(means_.random.below(4)); }

  // Paths ignore creatures, so one step in five is random, to get round them.
  grid::Direction way_to_portal() {
    if (!journey_ || means_.random.below(5) == 0) return any_way();
    if (!journey_->map) journey_->map = map_of(journey_->terrain);
    const grid::Cell from = radar_.own_cell();
    const auto path = journey_->finder.find(*journey_->map, from, journey_->portal);
    return path ? grid::facing_toward(from, path->first_step) : any_way();
  }

  Means means_;
  Radar radar_;
  std::vector<std::uint32_t> known_skills_;
  std::optional<Journey> journey_;
  std::unique_ptr<world::Mirror> mirror_;
  std::uint64_t unknown_handles_ = 0;
};

}  // namespace

std::unique_ptr<Tactics> make_world_tactics(const Tactics::Means& means) {
  return std::make_unique<WorldTactics>(means);
}

}  // namespace troupe::bots
