#include "world/encoding/events.hpp"

#include <capnp/any.h>

#include <algorithm>
#include <cstring>

#include "troupe/wire.hpp"

namespace troupe::world {
namespace {

using WireEvent = wire::world::Event::Builder;

static_assert(capnp::sizeInWords<wire::world::Event>() == 1);

void* word_of(WireEvent event) {
  return capnp::AnyStruct::Builder(kj::cp(event)).getDataSection().begin();
}

// The cap is above any hp, so it changes no result.
std::uint32_t wire_amount(const Event& event) {
  return std::min<std::int64_t>(event.amount, UINT32_MAX);
}

void encode_step(grid::Direction direction, WireEvent out) {
  switch (direction) {
    case grid::Direction::up:
      return out.setStepUp();
    case grid::Direction::down:
      return out.setStepDown();
    case grid::Direction::left:
      return out.setStepLeft();
    case grid::Direction::right:
      return out.setStepRight();
  }
}

void encode_damage(const WorldImpl& world, const Event& event, WireEvent out) {
  if (event.amount > UINT16_MAX) return out.setDamage(wire_amount(event));
  out.initHit().setBy(world.handle_of(event.other));
  out.getHit().setAmount(event.amount);
}

void encode_cell(const WorldImpl& world, grid::Cell cell, auto out) {
  out.setColumn(cell.x - world.map().bounds().min.x);
  out.setRow(cell.y - world.map().bounds().min.y);
}

void encode(const WorldImpl& world, const Event& event, WireEvent out) {
  switch (event.kind) {
    case Event::Kind::step:
      return encode_step(event.facing, out);
    case Event::Kind::turn:
      return out.setTurn(room::to_wire(event.facing));
    case Event::Kind::state:
      return out.setState(static_cast<wire::world::State>(event.state));
    case Event::Kind::damage:
      return encode_damage(world, event, out);
    case Event::Kind::absorb:
      return out.setAbsorb(wire_amount(event));
    case Event::Kind::heal:
      return out.setHeal(wire_amount(event));
    case Event::Kind::cast:
      return out.setCast(event.row);
    case Event::Kind::miss:
      return out.setMiss(event.row);
    case Event::Kind::buff:
      return out.setBuff(event.row);
    case Event::Kind::buff_end:
      return out.setBuffEnd(event.row);
    case Event::Kind::die:
      return out.setDie(world.handle_of(event.other));
    case Event::Kind::respawn:
      return encode_cell(world, event.cell, out.initRespawn());
    case Event::Kind::leave:
      return out.setLeave();
    case Event::Kind::launch:
      return out.setLaunch(event.amount);
    case Event::Kind::fly:
      return out.setFly();
    case Event::Kind::vanish:
      return out.setVanish();
    case Event::Kind::aim_cell:
      return encode_cell(world, event.cell, out.initAimCell());
    case Event::Kind::evade:
      return out.setEvade(world.handle_of(event.other));
    case Event::Kind::protect:
      return out.setProtect();
    case Event::Kind::unprotect:
      return out.setUnprotect();
    default:
      return;
  }
}

}  // namespace

void EventEncoder::append(const WorldImpl& world, const Event& event,
                          std::vector<EncodedEvent>& events) {
  encode(world, event, builder_);
  // If encode() wrote nothing, the word reads as a damage of 0. The rules never emit that.
  if (builder_.isDamage() && builder_.getDamage() == 0) return;
  events.push_back(finish(event.who));
  if (event.kind == Event::Kind::cast && event.other != ObjectId::none) {
    builder_.setAim(world.handle_of(event.other));
    events.push_back(finish(event.who));
  } else if (event.kind == Event::Kind::launch) {
    builder_.setCarry(event.row);
    events.push_back(finish(event.amount));
  }
}

EncodedEvent EventEncoder::finish(Handle who) {
  builder_.setWho(who);
  EncodedEvent word = 0;
  std::memcpy(&word, word_of(builder_), sizeof word);
  std::memset(word_of(builder_), 0, sizeof word);
  return word;
}

BuffDamage buff_damage_of(const Event& event) {
  return {wire_amount(event), event.who};
}

void write_events(std::span<const EncodedEvent> events, wire::world::Frame::Builder frame) {
  if (events.empty()) return;
  std::memcpy(word_of(frame.initEvents(events.size())[0]), events.data(), events.size_bytes());
}

void write_buff_damage(std::vector<BuffDamage>& buff_damage, wire::world::Frame::Builder frame) {
  if (buff_damage.empty()) return;
  if (!std::ranges::is_sorted(buff_damage, {}, &BuffDamage::amount)) {
    std::ranges::sort(buff_damage, {}, &BuffDamage::amount);
  }
  const auto end_of_run = [&](auto run) {
    return std::ranges::upper_bound(run, buff_damage.end(), run->amount, {}, &BuffDamage::amount);
  };
  unsigned runs = 0;
  for (auto run = buff_damage.begin(); run != buff_damage.end(); run = end_of_run(run)) ++runs;

  auto next = buff_damage.begin();
  for (auto group : frame.initDrains(runs)) {
    group.setAmount(next->amount);
    auto who = group.initWho(end_of_run(next) - next);
    for (unsigned i = 0; i < who.size(); ++i, ++next) who.set(i, next->who);
  }
}

}  // namespace troupe::world
