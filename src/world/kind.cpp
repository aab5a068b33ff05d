#include "troupe/world.hpp"

#include "extension/extended_simulation.hpp"
#include "extension/factory.hpp"
#include "script/scenario/scenario.hpp"
#include "world/check.hpp"
#include "world/scenario.hpp"
#include "world/simulation.hpp"

namespace troupe::world {
namespace {

/// A world that can switch to new content. That may add a script, change it or remove it.
class ReloadableWorld final : public extension::ExtendedSimulation<WorldSimulation> {
 public:
  ReloadableWorld(WorldImpl world, const room::Origin& origin, const ExtensionFactory& factory,
                  std::optional<Saved::Reader> saved = std::nullopt)
      : ExtendedSimulation(std::move(world), origin,
                           extension::make_extension(factory, *origin.blueprint), saved),
        key_(origin.key),
        seed_(origin.seed),
        room_(origin.room) {}

  bool switch_content(const content::SharedBundle& content,
                      const content::Blueprint& blueprint) override {
    WorldImpl& world = state();
    content_refusal_ = extension() != nullptr ? extension()->content_refusal(world, *content) : "";
    if (!content_refusal_.empty() || blueprint.kind != world.blueprint->kind) return false;
    if (blueprint.script.empty()) {
      if (const auto removed = std::move(script())) removed->save_accounts_to_world();
      world::switch_content(world, content, blueprint);
    } else if (!switch_with_script(content, blueprint)) {
      return false;
    }
    list_extensions();
    reset_views();
    if (extension() != nullptr) extension()->on_reload(world);
    return true;
  }

  std::string content_refusal() const override { return content_refusal_; }

 private:
  // The script's `reload` handler sees the world as the new content makes it. If the handler fails,
  // the world is put back from a copy.
  bool switch_with_script(const content::SharedBundle& content,
                          const content::Blueprint& blueprint) {
    WorldImpl& world = state();
    WorldImpl before = world;
    world::switch_content(world, content, blueprint);
    // No hooks run meanwhile, because their changes to their own state could not be undone.
    world.extensions.clear();
    try {
      script() ? script()->reload_host(content, blueprint) : add_script();
      return true;
    } catch (const lua::Error& error) {
      content_refusal_ = error.what();
    } catch (const lua::Fault& fault) {
      content_refusal_ = fault.what();
    }
    world = std::move(before);
    return false;
  }

  void add_script() {
    WorldImpl& world = state();
    room::Origin origin{world.content, world.blueprint, world.tick_ms, seed_, key_};
    origin.tick_hz = world.tick_length.hz;
    origin.room = room_;
    auto added = std::make_unique<Script>(world);
    added->create_host(origin);
    script() = std::move(added);
  }

  Random::Key key_;
  std::uint64_t seed_;
  room::RoomId room_;
  std::string content_refusal_;
};

WorldImpl empty_world(const room::Origin& origin) {
  WorldImpl world(origin.content, *origin.blueprint, origin.tick_length(), origin.seed);
  world.random = origin.random();
  return world;
}

}  // namespace

room::Kind kind(const ExtensionFactory& factory, const ExtensionNames& names) {
  const auto create = [factory](const room::Origin& origin) {
    WorldImpl world = empty_world(origin);
    populate(world);
    return std::make_unique<ReloadableWorld>(std::move(world), origin, factory);
  };
  const auto restore_room = [factory](const room::Origin& origin, Tick tick,
                                      capnp::AnyPointer::Reader state) {
    const auto saved = state.getAs<stored::world::World>();
    WorldImpl world = empty_world(origin);
    world.tick = tick;
    restore(world, saved);
    return std::make_unique<ReloadableWorld>(std::move(world), origin, factory, saved);
  };
  const auto check = [names](const content::Bundle& content) {
    return check_content(content, names);
  };
  return script::with_step_scenarios(extension::with_versions(
      factory, {.name = "world",
                .rules_version = 2,
                .state_version = 2,
                .create = create,
                .restore = restore_room,
                .simulate = [factory](const auto& scenario) { simulate(scenario, factory); },
                .check = check,
                .takes_any_tick_rate = true}));
}

}  // namespace troupe::world
