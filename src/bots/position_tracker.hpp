#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>

#include "bots/stats.hpp"
#include "schema/world.capnp.h"
#include "troupe/grid.hpp"

namespace troupe::bots {

/// Tracks where the creatures in view stand, and nothing else. That is all that a bot needs in
/// order to aim, and it takes a fraction of the memory and time of a world::Mirror.
class PositionTracker {
 public:
  void apply_scene(wire::world::Scene::Reader scene);
  void apply_snapshot(wire::world::Snapshot::Reader snapshot);

  /// Counts the frame's events into `seen`, and returns how many casts were the player's own.
  std::uint64_t apply_frame(wire::world::Frame::Reader frame, Traffic& seen);

  grid::Cell own_cell() const;

  /// Returns the id of the nearest other living creature within the range, or 0.
  std::uint32_t nearest(double range) const;

 private:
  class Updater;

  struct Creature {
    grid::Cell cell;
    std::uint32_t id = 0;
    bool alive = false;
  };

  void add(capnp::List<wire::world::Creature>::Reader creatures);

  boost::unordered_flat_map<std::uint16_t, Creature> creatures_;
  std::uint16_t own_ = 0;
  grid::Cell origin_;
};

}  // namespace troupe::bots
