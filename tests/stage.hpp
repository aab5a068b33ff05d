#pragma once

#include <capnp/message.h>

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "content/load.hpp"
#include "room/encoding.hpp"
#include "troupe/kind.hpp"

namespace troupe::test {

inline const content::Bundle& sample_bundle() {
  static const content::SharedBundle bundle =
      content::load_folder(TROUPE_SOURCE_DIR "/conf/content", {"world", "battle", "service"})
          .bundle;
  return *bundle;
}

/// A room of any kind with its players' mirrors, driven as a node would drive it.
template <class Mirror, class Input, class Scene, class Snapshot, class Frame>
class Stage {
 public:
  Stage(room::Kind kind, const content::Bundle& content, const std::string& name,
        std::uint64_t seed = 1)
      : kind_(std::move(kind)) {
    const auto shared = std::make_shared<const content::Bundle>(content);
    const content::Blueprint& blueprint = shared->blueprints.at(name);
    origin_ = {shared, &blueprint, blueprint.tick_ms, seed};
    origin_.tick_hz = blueprint.tick_hz;
    room = kind_.create(origin_);
  }

  /// Runs a tick in which `inputs` enters, leaves and plays, and updates the mirrors.
  void step(const std::function<void()>& inputs = [] {}) {
    effects = {};
    room->begin_tick(++tick, effects);
    inputs();
    room->end_tick(effects);
    for (auto& [player, mirror] : mirrors) show(player, mirror);
    behind_.clear();
  }

  void wait(int ticks) {
    for (int i = 0; i < ticks; ++i) step();
  }

  bool enter(const room::Entrant& entrant) {
    if (!room->enter(entrant)) return false;
    mirrors[entrant.player];
    behind_.insert(entrant.player);
    return true;
  }

  /// The avatar lasts until the next player leaves.
  wire::Avatar::Reader leave(ObjectId player) {
    avatar_ = std::make_unique<capnp::MallocMessageBuilder>();
    auto avatar = avatar_->initRoot<wire::Avatar>();
    room->leave(player, avatar);
    mirrors.erase(player);
    return avatar;
  }

  template <class Write>
  void play(ObjectId player, Write write) {
    room::StackBuilder<8> input;
    write(input.init<Input>());
    room->play(player, ++last_input, input.message().getRoot<capnp::AnyPointer>(), effects);
  }

  bool switch_to(const content::Bundle& content) {
    const auto shared = std::make_shared<const content::Bundle>(content);
    const content::Blueprint& blueprint = shared->blueprints.at(origin_.blueprint->name);
    if (!room->switch_content(shared, blueprint)) return false;
    origin_.content = shared;
    origin_.blueprint = &blueprint;
    start_over();
    return true;
  }

  Bytes saved() const {
    capnp::MallocMessageBuilder state;
    room->save(state.getRoot<capnp::AnyPointer>());
    return room::pack(state);
  }

  /// Replaces the room with one restored from its checkpoint.
  void save_and_restore() {
    const Bytes state = saved();
    room = kind_.restore(origin_, tick, room::PackedReader(state).root<capnp::AnyPointer>());
    start_over();
  }

  bool mirror_is_true(ObjectId player) {
    capnp::MallocMessageBuilder snapshot;
    room->write_snapshot(player, snapshot.getRoot<capnp::AnyPointer>());
    return mirrors.at(player).matches(tick, snapshot.getRoot<Snapshot>());
  }

  std::unique_ptr<room::Simulation> room;
  Tick tick = 0;
  room::InputNumber last_input = 0;
  room::Effects effects;  ///< Of the last tick.
  std::map<ObjectId, Mirror> mirrors;

 private:
  void start_over() {
    for (const auto& [player, mirror] : mirrors) behind_.insert(player);
  }

  void show(ObjectId player, Mirror& mirror) {
    capnp::MallocMessageBuilder first;
    capnp::MallocMessageBuilder second;
    if (behind_.contains(player)) {
      room->write_scene(first.getRoot<capnp::AnyPointer>());
      room->write_snapshot(player, second.getRoot<capnp::AnyPointer>());
      mirror.apply_scene(first.getRoot<Scene>());
      return mirror.apply_snapshot(tick, second.getRoot<Snapshot>());
    }
    const room::Sight sight = room->sight_of(player);
    if (room->write_frame(sight.view, first.getRoot<capnp::AnyPointer>())) {
      mirror.apply_frame(tick, first.getRoot<Frame>());
    }
    if (!sight.has_own_frame) return;
    room->write_own_frame(player, second.getRoot<capnp::AnyPointer>());
    mirror.apply_frame(tick, second.getRoot<Frame>());
  }

  room::Kind kind_;
  room::Origin origin_;
  std::set<ObjectId> behind_;  ///< These get a scene and a snapshot in place of frames.
  std::unique_ptr<capnp::MallocMessageBuilder> avatar_;
};

constexpr ObjectId player_id(std::uint32_t serial) {
  return make_id(ObjectType::player, serial);
}

}  // namespace troupe::test
