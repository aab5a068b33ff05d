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

/// Adapts a world to room::Simulation: it decodes inputs for the rules, and turns their events into
/// effects and frames. extension::ExtendedSimulation adds the game's extension and script.
class WorldSimulation : public room::Simulation {
 public:
  // ExtendedSimulation needs these names.
  using State = WorldImpl;
  using Hooks = Extension;
  using Script = world::Script;
  using Input = wire::world::Input;
  using Scene = wire::world::Scene;
  using Snapshot = wire::world::Snapshot;
  using Frame = wire::world::Frame;
  using Saved = stored::world::World;

  explicit WorldSimulation(WorldImpl world) : world_(std::move(world)), views_(world_) {}

  void begin_tick(Tick tick, room::Effects& effects) override {
    world::begin_tick(world_, tick);
    collected_events_ = 0;
    collect_effects(effects);
  }

  void end_tick(room::Effects& effects) override {
    world::end_tick(world_);
    collect_effects(effects);
    views_->collect_changes();
  }

  bool enter(const room::Entrant& entrant) override {
    if (!add_entrant(world_, entrant)) return false;
    set_account_field(entrant.player, &AccountCopy::data, entrant.data);
    set_account_field(entrant.player, &AccountCopy::balances, entrant.balances);
    return true;
  }

  bool leave(ObjectId id, wire::Avatar::Builder avatar) override {
    CreatureImpl* player = world_.find(id);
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
    CreatureImpl* player = world_.find(id);
    if (player == nullptr) return effects.refusals.push_back({id, number, reason::not_in_room});
    if (input.isCast()) {
      const auto cast = input.getCast();
      request_cast(world_, *player, {cast.getSkill(), ObjectId{cast.getTarget()}, number});
    } else if (input.isCastAt()) {
      const auto cast = input.getCastAt();
      request_cast(world_, *player,
                   {cast.getSkill(), {}, number, grid::Cell{cast.getX(), cast.getY()}});
    } else if (const auto direction =
                   input.isMove() ? room::direction_of(input.getMove()) : std::nullopt) {
      request_move(world_, *player, {.direction = *direction, .input = number});
    } else {
      refuse(world_, *player, number, reason::malformed);
    }
    collect_effects(effects);
  }

  void play_late(ObjectId id, room::InputNumber number, capnp::AnyPointer::Reader pointer,
                 room::Effects& effects) override {
    const auto input = pointer.getAs<Input>();
    const auto direction = input.isMove() ? room::direction_of(input.getMove()) : std::nullopt;
    CreatureImpl* player = world_.find(id);
    if (!direction || player == nullptr) return play(id, number, pointer, effects);
    request_move(world_, *player, {.direction = *direction, .is_late = true, .input = number});
    collect_effects(effects);
  }

  void prefetch(std::span<const ObjectId> players) const override {
    prefetch_for_inputs(world_, players);
  }

  void set_loadout(ObjectId id, wire::Loadout::Reader loadout) override {
    if (CreatureImpl* player = world_.find(id))
      choose_skills(world_, *player, chosen_skills_of(loadout));
  }

  void set_balances(ObjectId id, const Amounts& balances) override {
    if (CreatureImpl* player = world_.find(id)) {
      set_experience(world_, *player, amount_of(balances, exp_balance_name));
    }
    set_account_field(id, &AccountCopy::balances, balances);
  }

  void set_connected(ObjectId id, bool is_connected) override {
    set_account_field(id, &AccountCopy::is_disconnected, !is_connected);
  }

  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    const auto* replacement = std::get_if<room::ReplaceData>(&item);
    if (replacement != nullptr)
      set_account_field(replacement->player, &AccountCopy::data, replacement->data);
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
  WorldImpl& state() { return world_; }
  const WorldImpl& state() const { return world_; }

  /// Call this after the world has switched to other content.
  void reset_views() { views_.emplace(world_); }

  /// An empty frame is a valid one in a world.
  static void write_blank_frame(capnp::AnyPointer::Builder /*frame*/) {}

 private:
  // Keeps one field of the copy of an account up to date. A room with a script needs no copy,
  // because the script has its own.
  template <class Field>
  void set_account_field(ObjectId player, Field AccountCopy::* field, const Field& value) {
    if (!world_.blueprint->script.empty() || world_.handle_of(player) == 0) return;
    AccountCopy& account = world_.accounts[player];
    account.*field = value;
    if (account == AccountCopy{}) world_.accounts.erase(player);
  }

  // Turns the events since the last call into effects.
  void collect_effects(room::Effects& effects) {
    for (; collected_events_ < world_.events.size(); ++collected_events_) {
      const Event& event = world_.events[collected_events_];
      const auto who = [&] { return world_.creatures[event.who].id; };
      if (event.kind == Event::Kind::refused && type_of(who()) == ObjectType::player) {
        effects.refusals.push_back(
            {who(), static_cast<room::InputNumber>(event.amount), event.reason});
      } else if (event.kind == Event::Kind::reward) {
        effects.rewards.push_back({who(), world_.payouts[event.amount]});
      } else if (event.kind == Event::Kind::portal) {
        const content::Portal& portal = world_.layout().portals[event.amount];
        effects.portals.push_back({who(), portal.destination, portal.arrival});
      }
    }
  }

  // The name in a report. A monster has its row's name and its serial. Of a player who has left,
  // only the serial is known.
  std::string name_of(ObjectId id) const {
    const Handle handle = world_.handle_of(id);
    const CreatureImpl& creature = world_.creatures[handle];
    if (creature.is_player()) return creature.name;
    const char* gone = type_of(id) == ObjectType::player ? "player" : "monster";
    return fmt::format("{}#{}", handle != 0 ? creature.row->name : gone, serial_of(id));
  }

  WorldImpl world_;
  std::optional<Views> views_;
  std::size_t collected_events_ = 0;
};

}  // namespace troupe::world
