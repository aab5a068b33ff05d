// Where a hero goes, and how it fights. Its messages and calls are in hero_requests.cpp.
#include "failures/chaos/hero.hpp"

#include <fmt/format.h>

#include <array>

#include "room/encoding.hpp"
#include "troupe/client.hpp"

namespace troupe::harness {
namespace {

constexpr std::uint32_t slime = 1;
constexpr std::uint32_t warden = 21;
constexpr grid::Cell dungeon_hall{12, 7};
constexpr TimeSpan longest_visit = 90s;

int steps_between(grid::Cell a, grid::Cell b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y);
}

}  // namespace

void Hero::act() {
  if (has_stayed(longest_visit) && !has_stopped_) {
    fault(fmt::format("is stuck in {} {} after the refusal '{}', with {} and {}", visit_blueprint_,
                      client().room(), last_refusal_, state().dump(), view().dump()));
    entered_at_ = Clock::now();
  }
  if (client().room() == 0) return act_in_lobby();
  if (is_stopped_ || is_retiring_) return void(client().leave());
  if (blueprint().empty() || world_.self() == nullptr) return;
  if (one_in(4)) make_request();
  if (blueprint() == "town") return act_in_town();
  blueprint() == "field" ? act_in_field() : act_in_dungeon();
}

void Hero::see(Message::Reader message) {
  if (message.isJoined()) {
    begin_visit(message.getJoined());
  } else if (message.isScene()) {
    const auto scene = message.getScene().getBody().getAs<wire::world::Scene>();
    world_.apply_scene(scene);
    map_ = bots::map_of(world_.terrain());
    for (const auto portal : scene.getPortals()) portal_ = {portal.getMinX(), portal.getMinY() + 1};
  } else if (message.isSnapshot()) {
    const auto data = message.getSnapshot();
    world_.apply_snapshot(data.getTick(), data.getBody().getAs<wire::world::Snapshot>());
  } else if (message.isFrame()) {
    const auto data = message.getFrame();
    world_.apply_frame(data.getTick(), data.getBody().getAs<wire::world::Frame>());
  } else if (message.isMessage()) {
    const auto told = message.getMessage();
    hear(told.getName(), value::to_client_json(room::as_bytes(told.getValue())));
  } else if (message.isRefusal() && message.getRefusal().getInput() == 0) {
    last_refusal_ = reason_of(message);
  } else if (message.isWelcome()) {
    see_profile(message.getWelcome().getProfile());
  } else if (message.isReward()) {
    see_profile(message.getReward().getProfile());
    for (const auto item : message.getReward().getItems()) {
      if (item.getName() == "exp") findings().announced_exp[name()] += item.getAmount();
      if (item.getName() == "badge") note("quests paid");
      if (item.getName() == "crown" && visit_blueprint_ == "dungeon") note("crowns won");
      if (item.getName() == "potion" && item.getAmount() > 0 && visit_blueprint_ == "field") {
        note("loot found");
      }
    }
  }
}

void Hero::begin_visit(wire::Joined::Reader joined) {
  const std::pair visit(joined.getRoom().getId(), joined.getStay());
  if (std::exchange(visit_, visit) == visit) return;
  last_blueprint_ = std::exchange(visit_blueprint_, joined.getRoom().getBlueprint());
  entered_at_ = Clock::now();
  has_seen_result_ = false;
  last_refusal_.clear();
  if (visit_blueprint_ == "town") {
    // One who has left the queue or a match may queue again at once.
    wants_match_ = wants_match_ || (last_blueprint_ == "dungeon" && one_in(2));
    planned_visit_ = wants_match_ ? 0ms : 1s + random().below(3000) * 1ms;
  } else if (visit_blueprint_ == "dungeon") {
    note("matches entered");
    wants_match_ = false;
    planned_visit_ = one_in(5) ? random().below(2000) * 1ms : 25s;
  } else {
    planned_visit_ = 5s + random().below(5000) * 1ms;
  }
}

void Hero::act_in_lobby() {
  has_stopped_ = is_stopped_;
  if (is_stopped_) return;
  if (!std::exchange(is_retiring_, false)) return void(client().join("town"));
  visit_blueprint_.clear();
  log_in_as(fmt::format("{}-{}", first_name_, ++lives_));
}

void Hero::act_in_town() {
  if (!view().contains("class")) {
    send("choose_class", one_in(2) ? "warrior" : "mage", noting("classes chosen"));
  }
  if (quest().is_null()) send("accept_quest", "slimes");
  if (one_in(2)) make_town_request();
  if (!has_stayed(planned_visit_)) return;
  if (view().value("queued", false)) return wait_in_queue();

  if (planned_visit_ != 0s) {
    planned_visit_ = 0s;
    const bool is_quest_done = !quest().is_null() && quest().at("done");
    is_retiring_ = is_quest_done && one_in(5);
    wants_match_ = !is_retiring_ && (is_quest_done ? !one_in(3) : one_in(4));
  }
  if (!wants_match_) return step_toward(portal_);
  if (Clock::now() - queued_at_ < 300ms) return;
  queued_at_ = Clock::now();
  const bool is_at_once = last_blueprint_ == "dungeon" && !has_stayed(1s);
  send("queue", {}, noting(is_at_once ? "queued again at once" : "queued"));
}

void Hero::wait_in_queue() {
  if (one_in(25)) {
    send("unqueue", {}, noting("unqueued"));
    send("queue");
  } else if (one_in(25)) {
    note("left while queued");
    client().leave();
  }
}

void Hero::act_in_field() {
  has_stayed(planned_visit_) ? step_toward(portal_) : fight(slime);
}

void Hero::act_in_dungeon() {
  // A crash can undo the last blow, and then nobody is sent home until the fight is finished.
  if (!state().contains("result") && std::exchange(has_seen_result_, false)) {
    note("results undone");
    planned_visit_ = 25s;
  }
  if (state().contains("result") && !std::exchange(has_seen_result_, true)) {
    // Most wait to be sent home.
    planned_visit_ = one_in(3) ? 0s : longest_visit;
  }
  if (has_stayed(planned_visit_)) {
    if (!has_seen_result_) note("matches deserted");
    client().join("town");
  } else if (!has_seen_result_) {
    fight(warden);
  }
}

// It goes for the nearest monster of the row, or for any other that stands beside it.
void Hero::fight(std::uint32_t row) {
  const world::Mirror::Creature& self = *world_.self();
  const world::Mirror::Creature* prey = nullptr;
  int nearest = std::numeric_limits<int>::max();
  for (const auto& [handle, creature] : world_.creatures()) {
    const int steps = steps_between(self.cell, creature.cell);
    if (creature.monster == 0 || !creature.is_alive() || steps >= nearest) continue;
    if (creature.monster != row && steps > 1) continue;
    prey = &creature;
    nearest = steps;
  }
  if (prey == nullptr) {
    return step_toward(row == warden ? dungeon_hall : grid::Cell{portal_.x + 16, portal_.y});
  }
  if (nearest > 1) step_toward(prey->cell);
  if (nearest > 6) return;

  constexpr std::array<combat::SkillId, 6> attacks{1, 1, 2, 6, 14, 15};
  constexpr combat::SkillId heal = 5;
  const bool heals = self.hp * 2 < self.max_hp && one_in(3);
  client().play([&](capnp::AnyPointer::Builder body) {
    auto cast = body.initAs<wire::world::Input>().initCast();
    cast.setSkill(heals ? heal : any_of(attacks));
    cast.setTarget(bits_of(heals ? self.id : prey->id));
  });
}

// Paths ignore creatures, so one step in five is random, to get round them.
void Hero::step_toward(grid::Cell goal) {
  const grid::Cell from = world_.self()->cell;
  const auto path = one_in(5) || from == goal ? std::nullopt : finder_.find(*map_, from, goal);
  const auto direction = path ? grid::facing_toward(from, path->first_step)
                              : static_cast<grid::Direction>(random().below(4));
  client().play([&](capnp::AnyPointer::Builder body) {
    body.initAs<wire::world::Input>().setMove(room::to_wire(direction));
  });
}

}  // namespace troupe::harness
