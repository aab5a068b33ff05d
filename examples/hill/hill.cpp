#include "hill.hpp"

#include <nlohmann/json.hpp>

#include "hill.capnp.h"

namespace hill {
namespace {

using namespace troupe;
using Reader = capnp::AnyPointer::Reader;
using Builder = capnp::AnyPointer::Builder;

constexpr std::uint32_t winning_score = 100;
const combat::Skill shove{.id = 1, .cooldown = Duration::of_ms(1000)};

struct Climber {
  grid::Cell cell;
  std::uint32_t score = 0;
  combat::Cooldowns cooldowns;
  Tick step_at = 0;
};

class Hill final : public room::Simulation {
 public:
  Hill(room::Origin origin, Tick tick, wire::Board::Reader saved)
      : origin_(std::move(origin)), tick_(tick) {
    for (const auto in : saved.getClimbers()) {
      const ObjectId player{in.getPlayer()};
      climbers_[player] = {
          {in.getX(), in.getY()}, in.getScore(), {{{shove.id, in.getShoveAt()}}}, in.getStepAt()};
      ground_.occupy(climbers_[player].cell, 1);
    }
  }

  void begin_tick(Tick tick, room::Effects& /*effects*/) override { tick_ = tick; }

  void end_tick(room::Effects& effects) override {
    const auto king = standing_on(summit());
    if (king == climbers_.end() || ++king->second.score < winning_score) return;
    effects.rewards.push_back({king->first, {{"crown", 1}}});
    const auto seconds = static_cast<std::uint32_t>(tick_ * origin_.tick_ms / 1000);
    effects.settlement = {"crowned", winning_score, seconds, {{"gold", 10}}};
  }

  bool enter(const room::Entrant& entrant) override {
    const auto cell = ground_.nearest_free(map().bounds().min);
    if (!cell) return false;
    ground_.occupy(*cell, 1);
    climbers_[entrant.player] = {*cell};
    return true;
  }

  bool leave(ObjectId player, troupe::wire::Avatar::Builder /*avatar*/) override {
    ground_.vacate(climbers_.extract(player).mapped().cell);
    return false;
  }

  void play(ObjectId player, room::InputNumber number, Reader input,
            room::Effects& effects) override {
    const auto way = room::direction_of(input.getAs<wire::Input>().getStep());
    const char* refusal = way ? climb(climbers_.at(player), *way) : reason::malformed;
    if (refusal != nullptr) effects.refusals.push_back({player, number, refusal});
  }

  // A round ends on the content that it began with.
  bool switch_content(const content::SharedBundle&, const content::Blueprint&) override {
    return false;
  }

  void save(Builder state) const override {
    auto list = state.initAs<wire::Board>().initClimbers(climbers_.size());
    room::write_each(list, climbers_, [](const auto& entry, auto out) {
      const auto& [player, climber] = entry;
      out.setPlayer(bits_of(player));
      out.setX(climber.cell.x);
      out.setY(climber.cell.y);
      out.setScore(climber.score);
      out.setShoveAt(climber.cooldowns.ready_at(shove.id));
      out.setStepAt(climber.step_at);
    });
  }

  void write_scene(Builder scene) const override {
    auto out = scene.initAs<wire::Scene>();
    room::write_terrain(map(), out.initTerrain());
    out.setHillX(summit().x);
    out.setHillY(summit().y);
  }

  void write_snapshot(ObjectId /*player*/, Builder snapshot) override { save(snapshot); }
  room::Sight sight_of(ObjectId /*player*/) const override { return {}; }
  void write_own_frame(ObjectId /*player*/, Builder /*frame*/) override {}

  bool write_frame(std::uint32_t /*view*/, Builder frame) override {
    save(frame);
    return true;
  }

  void report_events(nlohmann::ordered_json& events) const override {
    for (const auto& [player, climber] : climbers_) {
      if (climber.cell != summit()) continue;
      events.push_back({{"tick", tick_},
                        {"event", "score"},
                        {"who", bits_of(player)},
                        {"score", climber.score}});
    }
  }

 private:
  const grid::Map& map() const { return *origin_.blueprint->map; }

  grid::Cell summit() const {
    const grid::Area bounds = map().bounds();
    return {bounds.min.x + bounds.width() / 2, bounds.min.y + bounds.height() / 2};
  }

  std::map<ObjectId, Climber>::iterator standing_on(grid::Cell cell) {
    return std::ranges::find(climbers_, cell, [](const auto& entry) { return entry.second.cell; });
  }

  // Gives the reason for a refusal, or null.
  const char* climb(Climber& climber, grid::Direction way) {
    if (tick_ < climber.step_at) return "tooFast";
    if (const auto rival = standing_on(neighbour(climber.cell, way)); rival != climbers_.end()) {
      if (climber.cooldowns.is_cooling(shove, tick_)) return combat::refusal::on_cooldown;
      if (step(rival->second, way)) climber.cooldowns.start(shove, tick_, origin_.tick_ms);
    }
    return step(climber, way) ? nullptr : "blocked";
  }

  bool step(Climber& climber, grid::Direction way) {
    const grid::Cell next = neighbour(climber.cell, way);
    if (!ground_.is_free(next)) return false;
    ground_.vacate(std::exchange(climber.cell, next));
    ground_.occupy(next, 1);
    climber.step_at = tick_ + 1;
    return true;
  }

  room::Origin origin_;
  Tick tick_;
  grid::Occupancy ground_{map()};
  std::map<ObjectId, Climber> climbers_;
};

}  // namespace

troupe::room::Kind kind() {
  const auto restore = [](const room::Origin& origin, Tick tick, Reader state) {
    return std::make_unique<Hill>(origin, tick, state.getAs<wire::Board>());
  };
  return {.name = "hill",
          .create = [restore](const room::Origin& origin) { return restore(origin, 0, {}); },
          .restore = restore};
}

}  // namespace hill
