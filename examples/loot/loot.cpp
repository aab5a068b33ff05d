#include "loot.hpp"

#include <nlohmann/json.hpp>

#include "loot.capnp.h"

namespace loot {
namespace {

using namespace troupe;
using troupe::world::Creature;
using troupe::world::World;
using Reader = capnp::AnyPointer::Reader;
using Builder = capnp::AnyPointer::Builder;

constexpr Duration time_on_the_ground = Duration::of_ms(60'000);
constexpr std::size_t max_drops = 1000;

struct Drop {
  std::uint32_t id = 0;
  grid::Cell cell;
  std::uint32_t gems = 0;
  Tick fades_at = 0;
};

void write_drop(const Drop& drop, wire::Drop::Builder out) {
  out.setId(drop.id);
  out.setX(drop.cell.x);
  out.setY(drop.cell.y);
  out.setGems(drop.gems);
  out.setFadesAt(drop.fades_at);
}

class Loot final : public troupe::world::Extension {
 public:
  void begin_tick(World& world) override {
    dropped_.clear();
    gone_.clear();
    while (!drops_.empty() && drops_.front().fades_at <= world.tick) take(drops_.begin());
  }

  void on_death(World& world, Creature& dead, ObjectId /*killer*/) override {
    if (!dead.is_player()) drop(world, dead.cell, dead.figures.level + world.random.below(3));
  }

  // The effect `mug` knocks a gem out of a monster.
  void on_effect(World& world, const combat::Skill& /*skill*/, ObjectId /*by*/,
                 Creature& victim) override {
    if (!victim.is_player()) drop(world, victim.cell, 1);
  }

  // A monster with the behaviour `greedy` eats the gems beside it, and is healed.
  bool behave(World& world, std::string_view /*behaviour*/, Creature& monster) override {
    const auto meal = std::ranges::find_if(
        drops_, [&](const Drop& drop) { return manhattan(drop.cell, monster.cell) == 1; });
    if (meal == drops_.end()) return false;
    heal(world, monster, 10 * take(meal).gems);
    return true;
  }

  const char* play(World& world, ObjectId id, Reader input) override {
    const auto drop = std::ranges::find(drops_, input.getAs<wire::Input>().getPickUp(), &Drop::id);
    const Creature& player = *world.find(id);
    if (!player.is_alive()) return "dead";
    if (drop == drops_.end()) return "noSuchDrop";
    if (manhattan(player.cell, drop->cell) > 1) return "outOfRange";
    effects.rewards.push_back({id, {{"gem", take(drop).gems}}});
    return nullptr;
  }

  void on_reload(const World& world) override {
    std::erase_if(drops_, [&](const Drop& drop) { return !world.map().is_floor(drop.cell); });
  }

  void save(Builder state) const override {
    auto out = state.initAs<wire::Snapshot>();
    room::write_each(out.initDrops(drops_.size()), drops_, write_drop);
    out.setLastId(last_id_);
  }

  void restore(const World& /*world*/, Reader state) override {
    const auto saved = state.getAs<wire::Snapshot>();
    for (const auto in : saved.getDrops()) {
      drops_.push_back({in.getId(), {in.getX(), in.getY()}, in.getGems(), in.getFadesAt()});
    }
    last_id_ = saved.getLastId();
  }

  void write_snapshot(const World& /*world*/, ObjectId /*player*/, Builder out) const override {
    save(out);
  }

  bool has_news_for(ObjectId player) const override {
    return player == ObjectId::none && !(dropped_.empty() && gone_.empty());
  }

  void write_frame(ObjectId /*player*/, Builder frame) const override {
    auto out = frame.initAs<wire::Frame>();
    room::write_each(out.initDropped(dropped_.size()), dropped_, write_drop);
    out.setGone(kj::arrayPtr(gone_.data(), gone_.size()));
  }

  void report_events(const World& world, nlohmann::ordered_json& events) const override {
    for (const Drop& drop : dropped_) {
      events.push_back({{"tick", world.tick}, {"event", "drop"}, {"gems", drop.gems}});
    }
  }

 private:
  void drop(const World& world, grid::Cell cell, std::uint32_t gems) {
    if (drops_.size() == max_drops) take(drops_.begin());
    drops_.push_back({++last_id_, cell, gems, world.tick + world.ticks_in(time_on_the_ground)});
    dropped_.push_back(drops_.back());
  }

  Drop take(std::vector<Drop>::iterator place) {
    const Drop taken = *place;
    drops_.erase(place);
    gone_.push_back(taken.id);
    return taken;
  }

  std::vector<Drop> drops_;  ///< Oldest first.
  std::uint32_t last_id_ = 0;

  // This tick's news, which need not be saved.
  std::vector<Drop> dropped_;
  std::vector<std::uint32_t> gone_;
};

}  // namespace

troupe::room::Kind world() {
  return troupe::world::kind(
      {.make = [](const auto& /*blueprint*/) { return std::make_unique<Loot>(); }},
      {.effects = {"mug"}, .behaviours = {"greedy"}});
}

}  // namespace loot
