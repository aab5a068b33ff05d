#include "troupe/battle_mirror.hpp"

#include <algorithm>

namespace troupe::battle {

void Mirror::apply_scene(wire::battle::Scene::Reader scene) {
  terrain_ = room::Terrain(scene.getTerrain());
  deploy_rows_.clear();
  for (const int row : scene.getDeployRows()) deploy_rows_.push_back(row);
}

void Mirror::apply_snapshot(Tick tick, wire::battle::Snapshot::Reader snapshot) {
  tick_ = tick;
  state_.cost = snapshot.getCost();
  state_.base_hp = snapshot.getBaseHp();
  state_.enemies_to_come = snapshot.getEnemiesToCome();
  state_.operators.clear();
  for (const auto from : snapshot.getOperators()) {
    state_.operators.push_back({.id = ObjectId{from.getId()},
                                .kind = from.getKind(),
                                .cell = {from.getX(), from.getY()},
                                .facing = static_cast<grid::Direction>(from.getFacing()),
                                .hp = from.getHp()});
  }
  state_.enemies.clear();
  for (const auto from : snapshot.getEnemies()) {
    state_.enemies.push_back(
        {from.getId(), from.getKind(), from.getHp(), from.getX(), from.getY()});
  }
}

void Mirror::apply_frame(Tick tick, wire::battle::Frame::Reader frame) {
  using Kind = wire::battle::Event::Kind;
  count_damage(frame.getState().getEnemies());
  apply_snapshot(tick, frame.getState());
  for (const auto event : frame.getEvents()) {
    counts_.deployments += event.getKind() == Kind::DEPLOY;
    counts_.deaths += event.getKind() == Kind::KILL || event.getKind() == Kind::FALL;
    counts_.leaks += event.getKind() == Kind::LEAK;
  }
}

bool Mirror::matches(Tick tick, wire::battle::Snapshot::Reader snapshot) const {
  Mirror fresh;
  fresh.apply_snapshot(tick, snapshot);
  return state_ == fresh.state_;
}

// Enemies are listed by rising id.
void Mirror::count_damage(capnp::List<wire::battle::Enemy>::Reader enemies) {
  for (const auto now : enemies) {
    const auto before = std::ranges::lower_bound(state_.enemies, now.getId(), {}, &Enemy::id);
    counts_.damage +=
        before != state_.enemies.end() && before->id == now.getId() && now.getHp() < before->hp;
  }
}

}  // namespace troupe::battle
