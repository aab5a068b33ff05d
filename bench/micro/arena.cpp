#include "bench/micro/arena.hpp"

#include <cstring>

#include "bots/position_tracker.hpp"
#include "content/load.hpp"
#include "room/encoding.hpp"
#include "script/kind.hpp"
#include "troupe/battle.hpp"
#include "troupe/world.hpp"

namespace troupe::bench {
namespace {

constexpr std::uint32_t arrow = 101;
constexpr std::uint32_t spell = 102;
constexpr int spell_range = 8;
// Long enough for monsters to find targets, and for arrows and poison to reach a steady number.
constexpr int warm_up_ticks = 100;

room::Origin make_origin(content::Bundle content, const std::string& name) {
  const auto shared = std::make_shared<const content::Bundle>(std::move(content));
  const content::Blueprint& blueprint = shared->blueprints.at(name);
  return {shared, &blueprint, blueprint.tick_ms, 1};
}

room::Kind kind_named(const std::string& name) {
  if (name == "script") return script::kind();
  if (name == "service") return script::service_kind();
  return name == "world" ? world::kind() : battle::kind();
}

}  // namespace

content::Bundle scripted_content() {
  return *content::load_folder(TROUPE_SOURCE_DIR "/bench/content", {"script", "service"}).bundle;
}

content::Bundle sample_content() {
  static const content::SharedBundle sample =
      content::load_folder(TROUPE_SOURCE_DIR "/conf/content",
                           {"world", "battle", "script", "service"})
          .bundle;
  return *sample;
}

Arena::Arena(content::Bundle content, const std::string& blueprint, int players,
             Behaviour behaviour)
    : kind_(kind_named(content.blueprints.at(blueprint).kind)),
      machine_(kind_, make_origin(std::move(content), blueprint)),
      behaviour_(behaviour),
      recipients_(players) {
  for (int player = 0; player < players; ++player) {
    const std::string account = "bot-" + std::to_string(player);
    inputs_.push_back({id_of(player), room::Attach{account, 1, 1, 1}});
  }
  run_rules();
  if (std::ssize(machine_.seats()) != players) throw std::runtime_error("not all could enter");
  for (int tick = 0; tick < warm_up_ticks; ++tick) {
    encode();
    choose_inputs();
    run_rules();
  }
  encode();
}

template <class Body>
void Arena::add_input(int player, auto write) {
  room::StackBuilder<16> builder;
  write(builder.init<Body>());
  const auto segment = builder.message().getSegmentsForOutput()[0];
  room::Payload body(segment.size());
  std::memcpy(body.data(), segment.begin(), segment.asBytes().size());
  inputs_.push_back({id_of(player), room::GameInput{1, ++last_number_, std::move(body), false,
                                                    std::is_same_v<Body, wire::Message>}});
}

void Arena::add_message(int player, const char* name, std::uint8_t number) {
  add_input<wire::Message>(player, [&](wire::Message::Builder message) {
    message.setName(name);
    message.setValue({&number, 1});  // Below 128, MessagePack writes a number as itself.
  });
}

void Arena::choose_inputs() {
  using Input = wire::world::Input::Builder;
  inputs_.clear();
  if (behaviour_ == Behaviour::stand) return;
  for (int player = 0; player < players(); ++player) {
    const Tick turn = machine_.tick() + player;
    if (behaviour_ == Behaviour::send) {
      if (turn % 4 == 1) add_message(player, "move", random_.below(4));
      if (turn % 20 == 0) add_message(player, "cast", turn / 20 % 2);
      continue;
    }
    if (behaviour_ == Behaviour::play && turn % 4 == 1) {
      const auto direction = static_cast<wire::Direction>(random_.below(4));
      add_input(player, [&](Input input) { input.setMove(direction); });
    }
    if (turn % 20 != 0) continue;
    add_input(player, [&](Input input) {
      const bool is_spell = behaviour_ == Behaviour::play && turn % 40 == 0;
      input.initCast().setSkill(is_spell ? spell : arrow);
      if (is_spell) input.getCast().setTarget(nearest_to(player));
    });
  }
}

std::uint32_t Arena::nearest_to(int player) {
  capnp::MallocMessageBuilder snapshot;
  machine_.simulation().write_snapshot(id_of(player), snapshot.getRoot<capnp::AnyPointer>());
  bots::PositionTracker positions;
  positions.apply_snapshot(snapshot.getRoot<wire::world::Snapshot>());
  return positions.nearest(spell_range);
}

void Arena::run_rules() {
  outcome_ = &machine_.step(inputs_, {});
}

std::size_t Arena::encode() {
  frames_.bytes.clear();
  frames_.deliveries.clear();
  room::FrameEncoder encoder(1, 1, machine_, *outcome_, frames_);
  for (int player = 0; player < players(); ++player) {
    encoder.encode_for(id_of(player), recipients_[player]);
  }
  return frames_.bytes.size();
}

}  // namespace troupe::bench
