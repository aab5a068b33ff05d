#include "world/kind.hpp"

#include "extension/extended.hpp"
#include "script/scenario/scenario.hpp"
#include "world/check.hpp"
#include "world/scenario.hpp"
#include "world/simulation.hpp"

namespace troupe::world {
namespace {

/// A reload may add a script, change it or remove it.
class ReloadableWorld final : public extension::Extended<WorldSimulation> {
 public:
  ReloadableWorld(World world, const room::Origin& origin, const ExtensionPlan& plan,
                  std::optional<Saved::Reader> saved = std::nullopt)
      : Extended(std::move(world), origin, plan.make_for(*origin.blueprint), saved),
        key_(origin.key),
        seed_(origin.seed),
        room_(origin.room) {}

  bool switch_content(const content::SharedBundle& content,
                      const content::Blueprint& blueprint) override {
    World& world = state();
    content_refusal_ = extension() != nullptr ? extension()->content_refusal(world, *content) : "";
    if (!content_refusal_.empty() || blueprint.kind != world.blueprint->kind) return false;
    if (blueprint.script.empty()) {
      if (const auto removed = std::move(script())) removed->hand_over_accounts();
      world::switch_content(world, content, blueprint);
    } else if (!switch_with_script(content, blueprint)) {
      return false;
    }
    list_extensions();
    renew_views();
    if (extension() != nullptr) extension()->on_reload(world);
    return true;
  }

  std::string content_refusal() const override { return content_refusal_; }

 private:
  // `reload` works on the world as the new content makes it, so a failure needs a copy to go back
  // to.
  bool switch_with_script(const content::SharedBundle& content,
                          const content::Blueprint& blueprint) {
    World& world = state();
    World before = world;
    world::switch_content(world, content, blueprint);
    // What a hook did to its own state could not be taken back.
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
    World& world = state();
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

World empty_world(const room::Origin& origin) {
  World world(origin.content, *origin.blueprint, origin.tick_length(), origin.seed);
  world.random = origin.random();
  return world;
}

}  // namespace

room::Kind kind(const ExtensionPlan& plan, const ExtensionNames& names) {
  const auto create = [plan](const room::Origin& origin) {
    World world = empty_world(origin);
    populate(world);
    return std::make_unique<ReloadableWorld>(std::move(world), origin, plan);
  };
  const auto resume = [plan](const room::Origin& origin, Tick tick,
                             capnp::AnyPointer::Reader state) {
    const auto saved = state.getAs<stored::world::World>();
    World world = empty_world(origin);
    world.tick = tick;
    restore(world, saved);
    return std::make_unique<ReloadableWorld>(std::move(world), origin, plan, saved);
  };
  const auto check = [names](const content::Bundle& content) {
    return check_content(content, names);
  };
  return script::with_step_scenarios(
      plan.versioned({.name = "world",
                      .rules_version = 2,
                      .state_version = 2,
                      .create = create,
                      .restore = resume,
                      .simulate = [plan](const auto& scenario) { simulate(scenario, plan); },
                      .check = check,
                      .takes_any_tick_rate = true}));
}

room::Kind kind() {
  return kind({});
}

}  // namespace troupe::world
