#include "bots/position_tracker.hpp"

#include "world/frame_decoder.hpp"

namespace troupe::bots {

/// Applies one frame to the positions, and counts its events.
class PositionTracker::Updater : public world::FrameDecoder<Updater> {
 public:
  Updater(PositionTracker& positions, Traffic& seen) : positions_(positions), seen_(seen) {}

  std::uint64_t own_casts() const { return own_casts_; }

  void on_step(std::uint16_t who, grid::Direction direction) {
    grid::Cell& cell = positions_.creatures_[who].cell;
    cell = grid::neighbour(cell, direction);
  }

  void on_cast(std::uint16_t who, combat::SkillId /*skill*/) {
    ++seen_.casts;
    if (who == positions_.own_) ++own_casts_;
  }

  void on_damage(std::uint16_t /*who*/, std::uint32_t /*amount*/) { ++seen_.damage; }

  void on_die(std::uint16_t who) {
    ++seen_.deaths;
    positions_.creatures_[who].alive = false;
  }

  void on_respawn(std::uint16_t who, grid::Cell cell) {
    ++seen_.respawns;
    Creature& creature = positions_.creatures_[who];
    creature.cell = cell;
    creature.alive = true;
  }

  void on_leave(std::uint16_t who) { positions_.creatures_.erase(who); }
  void on_creatures(Creatures creatures) { positions_.add(creatures); }

 private:
  PositionTracker& positions_;
  Traffic& seen_;
  std::uint64_t own_casts_ = 0;
};

void PositionTracker::apply_scene(wire::world::Scene::Reader scene) {
  origin_ = {scene.getTerrain().getMinX(), scene.getTerrain().getMinY()};
}

void PositionTracker::apply_snapshot(wire::world::Snapshot::Reader snapshot) {
  creatures_.clear();
  add(snapshot.getCreatures());
  own_ = snapshot.getOwn().getHandle();
}

std::uint64_t PositionTracker::apply_frame(wire::world::Frame::Reader frame, Traffic& seen) {
  Updater updater(*this, seen);
  updater.decode(frame, origin_, own_);
  return updater.own_casts();
}

void PositionTracker::add(capnp::List<wire::world::Creature>::Reader creatures) {
  for (const auto creature : creatures) {
    creatures_[creature.getHandle()] = {{creature.getX(), creature.getY()},
                                        creature.getId(),
                                        creature.getState() != wire::world::State::DEAD};
  }
}

grid::Cell PositionTracker::own_cell() const {
  const auto own = creatures_.find(own_);
  return own == creatures_.end() ? origin_ : own->second.cell;
}

std::uint32_t PositionTracker::nearest(double range) const {
  const grid::Cell from = own_cell();
  std::uint32_t found = 0;
  double nearest_squared = range * range;
  for (const auto& [handle, other] : creatures_) {
    const double dx = other.cell.x - from.x;
    const double dy = other.cell.y - from.y;
    if (handle == own_ || !other.alive || dx * dx + dy * dy > nearest_squared) continue;
    nearest_squared = dx * dx + dy * dy;
    found = other.id;
  }
  return found;
}

}  // namespace troupe::bots
