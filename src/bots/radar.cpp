#include "bots/radar.hpp"

namespace troupe::bots {

void Radar::apply_scene(wire::world::Scene::Reader scene) {
  origin_ = {scene.getTerrain().getMinX(), scene.getTerrain().getMinY()};
}

void Radar::apply_snapshot(wire::world::Snapshot::Reader snapshot) {
  blips_.clear();
  add(snapshot.getCreatures());
  own_ = snapshot.getOwn().getHandle();
}

std::uint64_t Radar::apply_frame(wire::world::Frame::Reader frame, Traffic& seen) {
  for (const auto drain : frame.getDrains()) seen.damage += drain.getWho().size();
  std::uint64_t own_casts = 0;
  for (const auto event : frame.getEvents()) {
    apply_event(event, seen);
    if (event.isCast() && event.getWho() == own_) ++own_casts;
  }
  if (frame.hasCreatures()) add(frame.getCreatures());
  return own_casts;
}

void Radar::apply_event(wire::world::Event::Reader event, Traffic& seen) {
  using Event = wire::world::Event;
  switch (event.which()) {
    case Event::STEP_UP:
    case Event::STEP_DOWN:
    case Event::STEP_LEFT:
    case Event::STEP_RIGHT: {
      grid::Cell& cell = blips_[event.getWho()].cell;
      cell = grid::neighbour(cell, static_cast<grid::Direction>(event.which() - Event::STEP_UP));
      break;
    }
    case Event::CAST:
      ++seen.casts;
      break;
    case Event::DAMAGE:
    case Event::HIT:
      ++seen.damage;
      break;
    case Event::DIE:
      ++seen.deaths;
      blips_[event.getWho()].alive = false;
      break;
    case Event::RESPAWN: {
      ++seen.respawns;
      Blip& blip = blips_[event.getWho()];
      blip.cell = {origin_.x + event.getRespawn().getColumn(),
                   origin_.y + event.getRespawn().getRow()};
      blip.alive = true;
      break;
    }
    case Event::LEAVE:
      if (event.getWho() != own_) blips_.erase(event.getWho());
      break;
    default:
      break;
  }
}

void Radar::add(capnp::List<wire::world::Creature>::Reader creatures) {
  for (const auto creature : creatures) {
    blips_[creature.getHandle()] = {{creature.getX(), creature.getY()},
                                    creature.getId(),
                                    creature.getState() != wire::world::State::DEAD};
  }
}

grid::Cell Radar::own_cell() const {
  const auto own = blips_.find(own_);
  return own == blips_.end() ? origin_ : own->second.cell;
}

std::uint32_t Radar::nearest(double range) const {
  const grid::Cell from = own_cell();
  std::uint32_t found = 0;
  double least = range * range;
  for (const auto& [handle, blip] : blips_) {
    const double dx = blip.cell.x - from.x;
    const double dy = blip.cell.y - from.y;
    if (handle == own_ || !blip.alive || dx * dx + dy * dy > least) continue;
    least = dx * dx + dy * dy;
    found = blip.id;
  }
  return found;
}

}  // namespace troupe::bots
