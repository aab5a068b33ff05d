// `rigged_troupe FOLDER ARGUMENT...` is `troupe ARGUMENT...` with room kinds that misbehave as the
// files in FOLDER say. failures/support/rig.hpp writes those files.
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <limits>
#include <utility>

#include "script/kind.hpp"
#include "troupe/battle.hpp"
#include "troupe/server.hpp"
#include "troupe/world.hpp"

namespace troupe {
namespace {

using Folder = std::filesystem::path;

constexpr Tick last_sound_tick = 20;

/// A trap is a file that holds a signal and a pid, or 0 for this process. Only one node gets to
/// remove it, so it springs once.
void pass(const Folder& folder, const char* step) {
  int signal = 0;
  pid_t victim = 0;
  if (std::ifstream(folder / step) >> signal >> victim && remove(folder / step)) {
    victim > 0 ? kill(victim, signal) : raise(signal);
  }
}

class Rigged final : public room::Simulation {
 public:
  Rigged(Folder folder, const room::Origin& origin, std::unique_ptr<Simulation> real)
      : folder_(std::move(folder)),
        blueprint_(origin.blueprint->name),
        is_service_(!origin.address.empty()),
        real_(std::move(real)) {}

  void begin_tick(Tick tick, room::Effects& effects) override {
    if (tick > last_sound_tick && blueprint_ == "cursed") throw std::runtime_error("it is cursed");
    if (tick > last_sound_tick && blueprint_ == "deadly") raise(SIGKILL);
    if (std::exchange(has_newcomer_, false)) pass(folder_, "entered");
    real_->begin_tick(tick, effects);
  }

  void end_tick(room::Effects& effects) override {
    real_->end_tick(effects);
    if (!effects.portals.empty()) pass(folder_, "portal");
    if (effects.settlement) pass(folder_, "settle");
  }

  bool enter(const room::Entrant& entrant) override {
    pass(folder_, "enter");
    has_newcomer_ = true;
    return real_->enter(entrant);
  }

  bool leave(ObjectId player, wire::Avatar::Builder avatar) override {
    pass(folder_, "leave");
    return real_->leave(player, avatar);
  }

  void save(capnp::AnyPointer::Builder state) const override {
    pass(folder_, "save");
    real_->save(state);
  }

  void write_scene(capnp::AnyPointer::Builder scene) const override {
    pass(folder_, "show");
    real_->write_scene(scene);
  }

  void play(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader input,
            room::Effects& effects) override {
    misbehave_at_input(player, effects);
    real_->play(player, number, input, effects);
  }
  void play_late(ObjectId player, room::InputNumber number, capnp::AnyPointer::Reader input,
                 room::Effects& effects) override {
    misbehave_at_input(player, effects);
    real_->play_late(player, number, input, effects);
  }
  bool handle_inbox(const room::InboxItem& item, room::Effects& effects) override {
    std::visit(
        [](const auto& what) {
          if constexpr (requires { what.message; }) {
            if (what.message.name == "explode") throw std::runtime_error("it has exploded");
            if (what.message.name == "kill") raise(SIGKILL);
          }
        },
        item);
    const auto* result = std::get_if<room::TransferResult>(&item);
    if (result != nullptr && text_of(result->context.bytes).ends_with("explode")) {
      throw std::runtime_error("it has exploded");
    }
    return real_->handle_inbox(item, effects);
  }
  bool handle_message(ObjectId player, room::InputNumber number, const room::Message& message,
                      room::Effects& effects) override {
    return real_->handle_message(player, number, message, effects);
  }
  Tick next_due() const override { return is_service_ ? real_->next_due() : 0; }
  void set_balances(ObjectId player, const Amounts& balances) override {
    real_->set_balances(player, balances);
  }
  bool may_leave(ObjectId player) const override {
    return blueprint_ != "brawl" && real_->may_leave(player);
  }
  bool switch_content(const content::SharedBundle& content,
                      const content::Blueprint& blueprint) override {
    return real_->switch_content(content, blueprint);
  }
  void write_snapshot(ObjectId player, capnp::AnyPointer::Builder snapshot) override {
    real_->write_snapshot(player, snapshot);
  }
  room::Sight sight_of(ObjectId player) const override { return real_->sight_of(player); }
  bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) override {
    return real_->write_frame(view, frame);
  }
  void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) override {
    real_->write_own_frame(player, frame);
  }
  void report_events(nlohmann::ordered_json& events) const override {
    real_->report_events(events);
  }

 private:
  void misbehave_at_input(ObjectId player, room::Effects& effects) const {
    while (blueprint_ == "tarpit") pause();
    const auto pay = [&](int times, const Amount& item) {
      effects.rewards.insert(effects.rewards.end(), times, {player, {item}});
    };
    if (blueprint_ == "jackpot") pay(110'000, {"coin", 1});
    if (blueprint_ == "windfall") pay(2, {"gold", std::numeric_limits<std::int64_t>::max()});
    if (blueprint_ == "tollgate") {
      pay(1, {"gold", -5});
      pay(1, {"coin", 1});
    }
  }

  Folder folder_;
  std::string blueprint_;
  bool is_service_;
  std::unique_ptr<Simulation> real_;
  bool has_newcomer_ = false;
};

/// Locks its room while it has two players.
class Match final : public world::Extension {
  void on_enter(world::World& world, ObjectId /*player*/) override {
    if (world.players.size() == 2) effects.locked = true;
  }
  void on_leave(world::World& /*world*/, ObjectId /*player*/) override { effects.locked = false; }
};

room::Kind world_kind(const Folder& folder) {
  if (exists(folder / "matches")) {
    return world::kind({.make = [](const content::Blueprint& blueprint) {
      return blueprint.name == "match" ? std::make_unique<Match>() : nullptr;
    }});
  }
  if (!exists(folder / "more-rules")) return world::kind({});
  return world::kind({}, {.effects = {"hex"}, .behaviours = {"shy"}});
}

room::Kind rigged(const room::Kind& real, const Folder& folder) {
  room::Kind kind = real;
  kind.rules_version += exists(folder / "newer-rules") ? 1 : 0;
  kind.state_version += exists(folder / "newer-state") ? 1 : 0;
  kind.create = [=](const room::Origin& origin) {
    pass(folder, "create");
    return std::make_unique<Rigged>(folder, origin, real.create(origin));
  };
  kind.restore = [=](const room::Origin& origin, Tick tick, capnp::AnyPointer::Reader state) {
    pass(folder, "restore");
    return std::make_unique<Rigged>(folder, origin, real.restore(origin, tick, state));
  };
  return kind;
}

}  // namespace
}  // namespace troupe

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  troupe::room::Registry kinds;
  kinds.add(troupe::rigged(troupe::world_kind(argv[1]), argv[1]));
  kinds.add(troupe::rigged(troupe::battle::kind(), argv[1]));
  kinds.add(troupe::rigged(troupe::script::kind(), argv[1]));
  kinds.add(troupe::rigged(troupe::script::service_kind(), argv[1]));
  return troupe::cli::run(argc - 1, argv + 1, kinds);
}
