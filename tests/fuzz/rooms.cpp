#include "fuzz/rooms.hpp"

#include "content/load.hpp"
#include "room/frame_encoder.hpp"
#include "schema/battle.capnp.h"
#include "schema/world.capnp.h"
#include "troupe/battle.hpp"
#include "troupe/world.hpp"

namespace troupe::fuzz {
namespace {

room::Payload play_payload(const std::string& kind, std::uint32_t n) {
  capnp::MallocMessageBuilder message(16);
  write_play(kind, n, message.getRoot<capnp::AnyPointer>());
  const auto segment = message.getSegmentsForOutput()[0];
  const auto* words = reinterpret_cast<const std::uint64_t*>(segment.begin());
  return {words, words + segment.size()};
}

room::History history_of(const std::string& blueprint) {
  room::Machine machine = open_room(sample_content(), sample_content()->blueprints.at(blueprint));
  room::History history{.room = 1, .last_tick = 60};
  while (machine.tick() < history.last_tick) {
    const auto inputs = next_inputs(machine);
    machine.step(inputs, sample_content);
    append(history.journal, room::encode_tick(machine.tick(), inputs));
    if (machine.tick() % 8 == 1) history.checkpoints.push_back({machine.save()});
  }
  return history;
}

}  // namespace

const room::Registry& room_kinds() {
  static const room::Registry kinds = [] {
    room::Registry both;
    both.add(world::kind());
    both.add(battle::kind());
    return both;
  }();
  return kinds;
}

content::SharedBundle sample_content(const std::string& /*hash*/) {
  static const auto loaded = content::load_folder(TROUPE_SOURCE_DIR "/conf/content", {});
  return loaded.bundle;
}

const std::vector<room::History>& sample_histories() {
  static const std::vector histories{history_of("field"), history_of("waves")};
  return histories;
}

room::Machine open_room(const content::SharedBundle& content, const content::Blueprint& blueprint) {
  return {*room_kinds().find(blueprint.kind), {content, &blueprint, blueprint.tick_ms, 1}};
}

room::Machine restore_room(ByteSpan checkpoint) {
  return room::Machine::restore(checkpoint, room_kinds(), sample_content);
}

void write_play(const std::string& kind, std::uint32_t n, capnp::AnyPointer::Builder out) {
  if (kind == "battle") {
    auto input = out.initAs<wire::battle::Input>();
    if (n % 16 == 15) return input.setRetreat(bits_of(make_id(ObjectType::battle_operator, 1)));
    auto deploy = input.initDeploy();
    deploy.setX(static_cast<int>(n % 11));
    deploy.setY(static_cast<int>(n % 7));
    return;
  }
  auto input = out.initAs<wire::world::Input>();
  if (n % 3 == 0) return input.setMove(static_cast<wire::Direction>(n / 12 % 4));
  auto cast = input.initCast();
  cast.setSkill(1 + n % 10);
  cast.setTarget(bits_of(n % 2 == 0 ? first_player : make_id(ObjectType::monster, 1 + n % 5)));
}

std::vector<room::Input> next_inputs(const room::Machine& machine) {
  std::vector<room::Input> inputs;
  const auto number = static_cast<std::uint32_t>(machine.tick() + 1);
  for (std::uint32_t serial = 1; serial <= 3; ++serial) {
    const ObjectId player = make_id(ObjectType::player, serial);
    if (machine.seat_of(player) == nullptr) {
      inputs.push_back({player, room::Attach{"p" + std::to_string(serial), 1, 1, 1}});
    } else {
      const auto body = play_payload(machine.kind().name, number + 4 * serial);
      inputs.push_back({player, room::GameInput{1, number, body}});
    }
  }
  return inputs;
}

void step_and_show(room::Machine& machine, std::span<const room::Input> inputs) {
  const auto seated_before = machine.seats();
  const room::TickOutcome& outcome = machine.step(inputs, sample_content);
  room::Frames frames;
  room::FrameEncoder presenter(1, 1, machine, outcome, frames);
  for (const auto& [player, seat] : machine.seats()) {
    const auto before = seated_before.find(player);
    const bool is_new = before == seated_before.end() || before->second.visit != seat.visit;
    room::PendingOutput viewer{.needs_everything = is_new,
                               .wants_snapshot = machine.tick() % 4 == 0};
    presenter.encode_for(player, viewer);
  }
}

void play_out(room::Machine& machine) {
  for (int i = 0; i < 8; ++i) step_and_show(machine, next_inputs(machine));
  machine.save();
  machine.remove_all_players(1, "over");
}

}  // namespace troupe::fuzz
