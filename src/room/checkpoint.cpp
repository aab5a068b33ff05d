#include <fmt/format.h>

#include <utility>

#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "room/machine.hpp"
#include "schema/stored.capnp.h"

namespace troupe::room {
namespace {

const Kind& kind_that_reads(stored::Checkpoint::Reader checkpoint, const Registry& kinds) {
  const std::string name = as_string(checkpoint.getKind());
  const Kind* kind = kinds.find(name);
  if (kind == nullptr) throw std::runtime_error(fmt::format("no room kind is called '{}'", name));
  if (checkpoint.getFormat() > stored::FORMAT_VERSION ||
      std::cmp_greater(checkpoint.getStateVersion(), kind->state_version)) {
    throw std::runtime_error(fmt::format("a newer release wrote this {} room's checkpoint", name));
  }
  return *kind;
}

}  // namespace

Bytes Machine::save() const {
  StackBuilder<512> builder;
  auto out = builder.init<stored::Checkpoint>();
  out.setFormat(stored::FORMAT_VERSION);
  out.setKind(kind_->name);
  out.setRulesVersion(kind_->rules_version);
  out.setStateVersion(kind_->state_version);
  out.setBlueprint(origin_.blueprint->name);
  out.setContent(origin_.content->hash);
  out.setTickMs(origin_.tick_ms);
  out.setSeed(origin_.seed);
  out.setTick(tick_);

  auto slot = out.initSeats(seats_.size());
  for (unsigned i = 0; const auto& [player, seat] : seats_) {
    auto saved = slot[i++];
    saved.setPlayer(bits_of(player));
    saved.setAccount(seat.account);
    saved.setStay(seat.stay);
    saved.setLogin(seat.login);
    saved.setConnection(seat.connection);
    saved.setLastInput(seat.last_input);
    saved.setExpires(seat.expires);
  }
  simulation_->save(out.initState());
  return pack(builder.message());
}

Machine Machine::restore(ByteSpan checkpoint, const Registry& kinds,
                         const ContentSource& contents) {
  Unpacked message(checkpoint);
  const auto in = message.root<stored::Checkpoint>();
  const Kind& kind = kind_that_reads(in, kinds);

  Origin origin{.content = contents(as_string(in.getContent())),
                .tick_ms = static_cast<int>(checked::within(in.getTickMs(), 1, 1000)),
                .seed = in.getSeed()};
  origin.blueprint = &origin.content->blueprints.at(as_string(in.getBlueprint()));
  checked::require(origin.blueprint->kind == kind.name);

  Machine machine(kind, origin, kind.restore(origin, checked::size(in.getTick()), in.getState()));
  machine.tick_ = in.getTick();
  machine.has_same_rules_ = std::cmp_equal(in.getRulesVersion(), kind.rules_version);
  for (const auto seat : in.getSeats()) {
    machine.seats_[ObjectId{seat.getPlayer()}] = {
        as_string(seat.getAccount()), seat.getStay(),      seat.getLogin(),
        seat.getConnection(),         seat.getLastInput(), seat.getExpires()};
  }
  return machine;
}

}  // namespace troupe::room
