#pragma once

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "troupe/reason.hpp"
#include "troupe/wire.hpp"
#include "world/encoding/avatar.hpp"
#include "world/encoding/checkpoint.hpp"
#include "world/encoding/report.hpp"
#include "world/encoding/scene.hpp"
#include "world/encoding/views.hpp"
#include "world/prefetch.hpp"
#include "world/script/script.hpp"

namespace troupe::world {

/// A world without its extension and its script, which extension::Extended adds.
class WorldSimulation : public room::Simulation {
 public:
  using State = World;
  using Hooks = Extension;
  using Script = world::Script;
  using Input = wire::world::Input;
  using Scene = wire::world::Scene;
  using Snapshot = wire::world::Snapshot;
  using Frame = wire::world::Frame;
  using Saved = stored::world::World;

  explicit WorldSimulation(World world) : world_(std::move(world)), views_(world_) {}

  void begin_tick(Tick tick, room::Effects& effects) override {
    world::begin_tick(world_, tick);
    collected_ = 0;
    collect(effects);
  }

  void end_tick(room::Effects& effects) override {
    world::end_tick(world_);
    collect(effects);
    views_->publish();
  }

  bool enter(const room::Entrant& entrant) override {
    if (!admit(world_, entrant)) return false;
    keep(entrant.player, &Account::data, entrant.data);
    keep(entrant.player, &Account::balances, entrant.balances);
    return true;
  }

  bool leave(ObjectId id, wire::Avatar::Builder avatar) override {
    Creature* player = world_.find(id);
    if (player == nullptr) return false;
    write_avatar(world_, *player, avatar);
    remove(world_, *player);
    return true;
  }

  bool may_leave(ObjectId id) const override {
    const Handle player = world_.handle_of(id);
    return player == 0 || !is_in_combat(world_, world_.creatures[player]);
  }

  void play(ObjectId id, room::InputNumber number, capnp::AnyPointer::Reader pointer,
            room::Effects& effects) override {
    const auto input = pointer.getAs<Input>();
    Creature* player = world_.find(id);
    if (player == nullptr) return effects.refusals.push_back({id, number, reason::not_in_room});
    if (input.isCast()) {
      const auto cast = input.getCast();
      request_cast(world_, *player, {cast.getSkill(), ObjectId{cast.getTarget()}, number});
    } else if (input.isCastAt()) {
      const auto cast = input.getCastAt();
      request_cast(world_, *player,
                   {cast.getSkill(), {}, number, grid::Cell{cast.getX(), cast.getY()}});
    } else if (const auto way =
                   input.isMove() ? room::direction_of(input.getMove()) : std::nullopt) {
      request_move(world_, *player, {.direction = *way, .input = number});
    } else {
      refuse(world_, *player, number, reason::malformed);
    }
    collect(effects);
  }

  void play_late(ObjectId id, room::InputNumber number, capnp::AnyPointer::Reader pointer,
                 room::Effects& effects) override {
    const auto input = pointer.getAs<Input>();
    const auto way = input.isMove() ? room::direction_of(input.getMove()) : std::nullopt;
    Creature* player = world_.find(id);
    if (!way || player == nullptr) return play(id, number, pointer, effects);
    request_move(world_, *player, {.direction = *way, .is_late = true, .input = number});
    collect(effects);
  }

  void prefetch(std::span<const ObjectId> players) const override {
    prefetch_for_inputs(world_, players);
  }

  void set_experience(ObjectId id, std::int64_t exp) override {
    if (Creature* player = world_.find(id)) world::set_experience(world_, *player, exp);
  }

  void set_loadout(ObjectId id, const room::Loadout& loadout) override {
    if (Creature* player = world_.find(id)) choose_skills(world_, *player, loadout.skills);
  }

  void set_balances(ObjectId id, const Amounts& balances) override {
    keep(id, &Account::balances, balances);
  }

  void set_connected(ObjectId id, bool is_connected) override {
    keep(id, &Account::is_disconnected, !is_connected);
  }

  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    const auto* replacement = std::get_if<room::ReplaceData>(&item);
    if (replacement != nullptr) keep(replacement->player, &Account::data, replacement->data);
    return replacement != nullptr;
  }

  void save(capnp::AnyPointer::Builder state) const override {
    world::save(world_, state.initAs<Saved>());
  }

  void write_scene(capnp::AnyPointer::Builder scene) const override {
    world::write_scene(world_, scene.initAs<Scene>());
  }

  bool has_fixed_scene() const override { return true; }

  void write_snapshot(ObjectId player, capnp::AnyPointer::Builder snapshot) override {
    views_->write_snapshot(world_.handle_of(player), snapshot.initAs<Snapshot>());
  }

  room::Sight sight_of(ObjectId player) const override {
    if (player != ObjectId::none && views_->is_same_for_all()) return {.view = 1};
    return views_->sight_of(world_.handle_of(player));
  }

  bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) override {
    return views_->write_frame(view, frame.initAs<Frame>());
  }

  void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) override {
    views_->write_own_frame(world_.handle_of(player), frame.initAs<Frame>());
  }

  void report_events(nlohmann::ordered_json& events) const override {
    world::report_events(world_, [&](ObjectId id) { return name_of(id); }, events);
  }

 protected:
  World& state() { return world_; }
  const World& state() const { return world_; }

  /// For a world that has switched to other content.
  void renew_views() { views_.emplace(world_); }
  static void write_blank_frame(capnp::AnyPointer::Builder /*frame*/) {}

 private:
  // A script keeps these itself.
  template <class Field>
  void keep(ObjectId player, Field Account::* field, const Field& value) {
    if (!world_.blueprint->script.empty() || world_.handle_of(player) == 0) return;
    Account& account = world_.accounts[player];
    account.*field = value;
    if (account == Account{}) world_.accounts.erase(player);
  }

  // Turns the events since the last call into effects.
  void collect(room::Effects& effects) {
    for (; collected_ < world_.events.size(); ++collected_) {
      const Event& event = world_.events[collected_];
      const auto who = [&] { return world_.creatures[event.who].id; };
      if (event.kind == Event::Kind::refused && type_of(who()) == ObjectType::player) {
        effects.refusals.push_back(
            {who(), static_cast<room::InputNumber>(event.amount), event.reason});
      } else if (event.kind == Event::Kind::reward) {
        effects.rewards.push_back({who(), world_.payouts[event.amount]});
      } else if (event.kind == Event::Kind::passage) {
        const content::Portal& portal = world_.layout().portals[event.amount];
        effects.portals.push_back({who(), portal.destination, portal.arrival});
      }
    }
  }

  // Monsters share their row's name, and a player who has left has only its id.
  std::string name_of(ObjectId id) const {
    const Handle handle = world_.handle_of(id);
    const Creature& creature = world_.creatures[handle];
    if (creature.is_player()) return creature.name;
    const char* gone = type_of(id) == ObjectType::player ? "player" : "monster";
    return fmt::format("{}#{}", handle != 0 ? creature.mind.row->name : gone, serial_of(id));
  }

  World world_;
  std::optional<Views> views_;
  std::size_t collected_ = 0;
};

}  // namespace troupe::world
