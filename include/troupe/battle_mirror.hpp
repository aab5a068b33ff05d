#pragma once

#include <cstdint>
#include <vector>

#include "schema/battle.capnp.h"
#include "troupe/core.hpp"
#include "troupe/wire.hpp"

namespace troupe::battle {

/// A client's copy of a battle. Give it the scene, then a snapshot, and then each frame.
class Mirror {
 public:
  struct Operator {
    ObjectId id{};
    std::uint32_t kind = 0;
    grid::Cell cell;
    grid::Direction facing{};
    int hp = 0;

    friend bool operator==(const Operator&, const Operator&) = default;
  };

  struct Enemy {
    std::uint32_t id = 0;
    std::uint32_t kind = 0;
    int hp = 0;
    float x = 0;
    float y = 0;

    friend bool operator==(const Enemy&, const Enemy&) = default;
  };

  struct State {
    int cost = 0;
    int base_hp = 0;
    std::uint32_t enemies_to_come = 0;
    std::vector<Operator> operators;
    std::vector<Enemy> enemies;

    friend bool operator==(const State&, const State&) = default;
  };

  /// Totals over all frames. A snapshot does not reset them.
  struct Counts {
    std::uint64_t deployments = 0;
    std::uint64_t damage = 0;  ///< How often an enemy had less hp than in the frame before.
    std::uint64_t deaths = 0;
    std::uint64_t leaks = 0;
  };

  void apply_scene(wire::battle::Scene::Reader scene);
  void apply_snapshot(Tick tick, wire::battle::Snapshot::Reader snapshot);
  void apply_frame(Tick tick, wire::battle::Frame::Reader frame);

  /// Whether the frames so far have led to exactly this snapshot.
  bool matches(Tick tick, wire::battle::Snapshot::Reader snapshot) const;

  const room::Terrain& terrain() const { return terrain_; }
  const std::vector<int>& deploy_rows() const { return deploy_rows_; }
  const State& state() const { return state_; }
  const Counts& counts() const { return counts_; }
  Tick tick() const { return tick_; }

 private:
  void count_damage(capnp::List<wire::battle::Enemy>::Reader enemies);

  room::Terrain terrain_;
  std::vector<int> deploy_rows_;
  State state_;
  Counts counts_;
  Tick tick_ = 0;
};

}  // namespace troupe::battle
