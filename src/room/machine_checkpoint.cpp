// Saving a machine as a checkpoint, and restoring it from one.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "room/journal.hpp"
#include "room/machine.hpp"
#include "room/messages.hpp"
#include "schema/stored.capnp.h"
#include "troupe/wire.hpp"

namespace troupe::room {
namespace {

/// Throws if this program has no kind that can read the checkpoint.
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

void write_seat(ObjectId player, const Seat& seat, stored::Seat::Builder out) {
  out.setPlayer(bits_of(player));
  out.setAccount(seat.account);
  out.setVisit(seat.visit);
  out.setLogin(seat.login);
  out.setConnection(seat.connection);
  out.setLastInput(seat.last_input);
  out.setExpires(seat.expires);
  out.setDetachedAt(seat.detached_at);
  out.setIsDisconnected(seat.is_disconnected);
  if (!seat.display_name.empty()) out.setDisplayName(seat.display_name);
}

Seat read_seat(stored::Seat::Reader in) {
  return {.account = as_string(in.getAccount()),
          .visit = in.getVisit(),
          .login = in.getLogin(),
          .connection = in.getConnection(),
          .last_input = in.getLastInput(),
          .expires = in.getExpires(),
          .detached_at = checked::size(in.getDetachedAt()),
          .is_disconnected = in.getIsDisconnected(),
          .display_name = as_string(in.getDisplayName())};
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
  out.setKey(as_data(origin_.key));
  out.setTick(tick_);
  out.setIsLocked(is_locked_);
  out.setTickHz(origin_.tick_hz);
  out.setRoom(origin_.room);
  out.setAddress(origin_.address);
  out.setLastTransfer(last_transfer_);
  write_each(out.initPendingTransfers(pending_transfers_.size()), pending_transfers_,
             [](const auto& entry, stored::PendingTransfer::Builder saved) {
               saved.setId(entry.first);
               write_texts(entry.second, saved.initAccounts(entry.second.size()));
             });
  if (delayed_settlement_) write_settlement(*delayed_settlement_, out.initDelayedSettlement());

  write_each(out.initSeats(seats_.size()), seats_,
             [](const auto& entry, stored::Seat::Builder saved) {
               write_seat(entry.first, entry.second, saved);
             });
  write_each(out.initDelayedLeaves(delayed_leaves_.size()), delayed_leaves_,
             [](const auto& entry, stored::DelayedLeave::Builder saved) {
               saved.setPlayer(bits_of(entry.first));
               write_remove(entry.second.why, saved.initRemove());
               saved.setDeadline(entry.second.deadline);
               saved.setIsKick(entry.second.is_kick);
             });
  simulation_->save(out.initState());
  return pack(builder.message());
}

Machine Machine::restore(ByteSpan checkpoint, const Registry& kinds, const ContentSource& contents,
                         const Random::Key& fallback_key) {
  PackedReader message(checkpoint);
  const auto in = message.root<stored::Checkpoint>();
  const Kind& kind = kind_that_reads(in, kinds);

  Origin origin{.content = contents(as_string(in.getContent())),
                .tick_ms = static_cast<int>(checked::within(in.getTickMs(), 1, 1000)),
                .seed = in.getSeed(),
                .key = fallback_key,
                .tick_hz = static_cast<int>(checked::within(in.getTickHz(), 0, 60)),
                .room = in.getRoom()};
  origin.address = as_string(in.getAddress());
  if (in.hasKey()) {
    checked::require(in.getKey().size() == origin.key.size());
    std::ranges::copy(as_bytes(in.getKey()), origin.key.begin());
  }
  origin.blueprint = &origin.content->blueprints.at(as_string(in.getBlueprint()));
  checked::require(origin.blueprint->kind == kind.name);

  Machine machine(kind, origin, kind.restore(origin, checked::size(in.getTick()), in.getState()));
  machine.tick_ = in.getTick();
  machine.is_locked_ = in.getIsLocked();
  machine.has_same_rules_ = in.getFormat() >= stored::OLDEST_REPLAYABLE_FORMAT &&
                            std::cmp_equal(in.getRulesVersion(), kind.rules_version);
  for (const auto seat : in.getSeats())
    machine.add_seat(ObjectId{seat.getPlayer()}) = read_seat(seat);
  for (const auto delayed : in.getDelayedLeaves()) {
    const ObjectId player{delayed.getPlayer()};
    checked::require(machine.seats_.contains(player) && !machine.delayed_leaves_.contains(player));
    machine.delayed_leaves_[player] = {read_remove(delayed.getRemove()), delayed.getDeadline(),
                                       delayed.getIsKick()};
  }
  machine.last_transfer_ = checked::size(in.getLastTransfer());
  for (const auto transfer : in.getPendingTransfers()) {
    checked::require(!machine.pending_transfers_.contains(transfer.getId()));
    checked::require(transfer.getAccounts().size() <= limit::transfer_accounts);
    machine.pending_transfers_[transfer.getId()] = read_texts(transfer.getAccounts());
  }
  if (in.hasDelayedSettlement()) {
    const auto saved = in.getDelayedSettlement();
    auto& settlement = machine.delayed_settlement_.emplace(Effects::Settlement{});
    settlement.result = as_string(saved.getResult());
    settlement.score = saved.getScore();
    settlement.seconds = saved.getSeconds();
    settlement.rewards = read_amounts(saved.getRewards());
  }
  return machine;
}

}  // namespace troupe::room
