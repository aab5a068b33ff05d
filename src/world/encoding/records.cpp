#include "world/encoding/records.hpp"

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

// The limit is more than any hp.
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

void encode_damage(const World& world, const Event& event, WireEvent out) {
  if (event.amount > UINT16_MAX) return out.setDamage(wire_amount(event));
  out.initHit().setBy(world.handle_of(event.other));
  out.getHit().setAmount(event.amount);
}

void encode_cell(const World& world, grid::Cell cell, auto out) {
  out.setColumn(cell.x - world.map().bounds().min.x);
  out.setRow(cell.y - world.map().bounds().min.y);
}

void encode(const World& world, const Event& event, WireEvent out) {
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

void Recorder::record(const World& world, const Event& event, std::vector<Record>& records) {
  encode(world, event, builder_);
  // A word that is still zero reads as no damage, which is never announced.
  if (builder_.isDamage() && builder_.getDamage() == 0) return;
  records.push_back(finish(event.who));
  if (event.kind == Event::Kind::cast && event.other != ObjectId::none) {
    builder_.setAim(world.handle_of(event.other));
    records.push_back(finish(event.who));
  } else if (event.kind == Event::Kind::launch) {
    builder_.setCarry(event.row);
    records.push_back(finish(event.amount));
  }
}

Record Recorder::finish(Handle who) {
  builder_.setWho(who);
  Record word = 0;
  std::memcpy(&word, word_of(builder_), sizeof word);
  std::memset(word_of(builder_), 0, sizeof word);
  return word;
}

Drain drain_of(const Event& event) {
  return {wire_amount(event), event.who};
}

void write_records(std::span<const Record> records, wire::world::Frame::Builder frame) {
  if (records.empty()) return;
  std::memcpy(word_of(frame.initEvents(records.size())[0]), records.data(), records.size_bytes());
}

void write_drains(std::vector<Drain>& drains, wire::world::Frame::Builder frame) {
  if (drains.empty()) return;
  if (!std::ranges::is_sorted(drains, {}, &Drain::amount)) {
    std::ranges::sort(drains, {}, &Drain::amount);
  }
  const auto end_of_run = [&](auto run) {
    return std::ranges::upper_bound(run, drains.end(), run->amount, {}, &Drain::amount);
  };
  unsigned runs = 0;
  for (auto run = drains.begin(); run != drains.end(); run = end_of_run(run)) ++runs;

  auto next = drains.begin();
  for (auto group : frame.initDrains(runs)) {
    group.setAmount(next->amount);
    auto who = group.initWho(end_of_run(next) - next);
    for (unsigned i = 0; i < who.size(); ++i, ++next) who.set(i, next->who);
  }
}

}  // namespace troupe::world
