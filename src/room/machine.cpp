#include "room/machine.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/overloaded.hpp"
#include "room/encoded_scene.hpp"
#include "room/messages.hpp"
#include "troupe/reason.hpp"

namespace troupe::room {
namespace {

constexpr capnp::ReaderOptions input_limits{.traversalLimitInWords = 4096, .nestingLimit = 16};

// After a move or a takeover, every player attaches again. One who takes longer has gone.
constexpr Duration time_to_reattach = Duration::of_ms(5000);

bool waits_for_combat(const Remove& why) {
  return why.reason == reason::asked || why.reason == reason::summoned;
}

/// A portal waits only for the answers to the player's transfers.
bool can_wait(const Remove& why) {
  return waits_for_combat(why) || why.reason == reason::portal;
}

Bytes encode_settlement(RoomId room, Effects::Settlement settlement) {
  StackBuilder<32> builder;
  auto out = builder.init<wire::Settlement>();
  out.setRoom(room);
  // The store pays no negative reward, so none is announced.
  std::erase_if(settlement.rewards, [](const Amount& item) { return item.amount < 0; });
  write_settlement(settlement, out);
  return pack(builder.message());
}

}  // namespace

Machine::Machine(const Kind& kind, Origin origin) : Machine(kind, origin, kind.create(origin)) {}

Machine::Machine(const Kind& kind, Origin origin, std::unique_ptr<Simulation> simulation)
    : kind_(&kind), origin_(std::move(origin)), simulation_(std::move(simulation)) {}

TickOutcome& Machine::step(std::span<const Input> inputs, const ContentSource& contents) {
  clear_outcome();
  for (const Input& input : inputs) {
    if (const auto* next = std::get_if<SwitchContent>(&input.what)) {
      switch_content(contents(next->hash));
    }
  }
  simulation_->begin_tick(++tick_, outcome_.effects);
  apply_all(inputs);
  finish_delayed_leaves();
  if (tick_ >= next_expiry_) expire_seats();
  simulation_->end_tick(outcome_.effects);
  if (outcome_.effects.locked) set_locked(*outcome_.effects.locked);
  take_effects();
  return outcome_;
}

Tick Machine::next_due() const {
  if (!delayed_leaves_.empty()) return 0;
  return std::min(simulation_->next_due(), seats_.empty() ? never : next_expiry_);
}

void Machine::skip_to(Tick tick) {
  const Tick last = std::min(tick, next_due() - 1);
  if (last <= tick_) return;
  // The last of them is run all the same, so that the simulation knows the time.
  tick_ = last - 1;
  step({}, {});
}

std::vector<Consequence> Machine::remove_all_players(RoomId room, const std::string& reason) {
  const auto settlement =
      outcome_.effects.settlement ? std::move(outcome_.effects.settlement) : delayed_settlement_;
  clear_outcome();
  simulation_->begin_tick(tick_ + 1, outcome_.effects);
  for (const auto& [player, seat] : seats_) {
    const auto delayed = delayed_leaves_.find(player);
    const bool is_kicked = delayed != delayed_leaves_.end() && delayed->second.is_kick;
    Departure departure = leave(player, seat, is_kicked ? delayed->second.why : Remove{reason});
    departure.is_reason_from_game = is_kicked;
    if (settlement && !is_kicked) {
      pay(player, settlement->rewards);
      departure.settlement = encode_settlement(room, *settlement);
    }
    outcome_.consequences.emplace_back(std::move(departure));
  }
  seats_.clear();
  seated_.clear();
  delayed_leaves_.clear();
  return std::move(outcome_.consequences);
}

void Machine::clear_outcome() {
  outcome_.effects.clear();
  outcome_.accounts_with_replaced_data.clear();
  outcome_.content_refusal.clear();
  outcome_.accepted_inputs.clear();
  outcome_.chat.clear();
  outcome_.consequences.clear();
  outcome_.content_switched = false;
  outcome_.lock_changed = false;
}

// A room whose row is gone, or is now of another kind, plays on with the content that it has.
void Machine::switch_content(content::SharedBundle content) {
  const auto row = content->blueprints.find(origin_.blueprint->name);
  if (row == content->blueprints.end() || row->second.kind != kind_->name) return;
  if (!simulation_->switch_content(content, row->second)) {
    outcome_.content_refusal = simulation_->content_refusal();
    return;
  }
  origin_.blueprint = &row->second;
  origin_.content = std::move(content);
  outcome_.content_switched = true;
  large_scene_ = nullptr;
}

SharedScene Machine::scene() {
  if (large_scene_ && simulation_->has_fixed_scene()) return large_scene_;
  capnp::MallocMessageBuilder message;
  const auto body = message.initRoot<capnp::AnyPointer>();
  simulation_->write_scene(body);
  SharedScene scene = encode_scene(body.asReader());
  if (scene->id != 0) large_scene_ = scene;
  return scene;
}

// A crowd has left the processor's cache since the last tick. Asking for the memory of several
// players at once takes hardly longer than waiting for that of one.
void Machine::apply_all(std::span<const Input> inputs) {
  constexpr std::size_t least_crowd = 256;
  constexpr std::size_t at_once = 32;
  for (std::size_t first = 0; first < inputs.size(); first += at_once) {
    const auto some = inputs.subspan(first, std::min(at_once, inputs.size() - first));
    if (seats_.size() >= least_crowd) {
      std::array<ObjectId, at_once> players{};
      std::ranges::transform(some, players.begin(), &Input::player);
      for (const Input& input : some) {
        if (const Seat* seat = seat_of(input.player)) __builtin_prefetch(&seat->login);
      }
      simulation_->prefetch(std::span(players).first(some.size()));
    }
    for (const Input& input : some) apply(input);
  }
}

void Machine::apply(const Input& input) {
  const ObjectId player = input.player;
  Seat* const seat = find_seat(player);
  const Overloaded handle{
      [&](const GameInput& move) {
        if (seat != nullptr && take(player, *seat, move.login, move.number)) play(player, move);
      },
      [&](const ChatInput& say) {
        if (seat == nullptr || !take(player, *seat, say.login, say.number)) return;
        if (!say.text.empty())
          outcome_.chat.push_back({player, seat->account, say.text, seat->display_name});
      },
      [&](const Attach& request) { attach(player, request); },
      [&](const Detach& gone) {
        if (seat == nullptr || seat->connection != gone.connection) return;
        detach(*seat, gone.grace_ms);
        set_connected(player, *seat, false);
      },
      [&](const Remove& why) {
        if (seat == nullptr) return;
        can_wait(why) ? ask_to_leave(player, *seat, why) : remove(player, why);
      },
      [&](const AccountState& account_state) {
        if (seat == nullptr) return;
        simulation_->set_experience(player, account_state.exp);
        simulation_->set_loadout(player, account_state.loadout);
        simulation_->set_balances(player, account_state.balances);
      },
      [&](const Restart& restart) {
        for (auto& entry : seats_) detach(entry.second, restart.grace_ms);
      },
      [&](const InboxItem& item) { handle_inbox(item); },
      [](const SwitchContent&) { /* Done before the tick began. */ }};
  std::visit(handle, input.what);
}

void Machine::attach(ObjectId player, const Attach& attach) {
  if (const Seat* seat = seat_of(player);
      seat != nullptr && (seat->account != attach.account || seat->visit < attach.visit)) {
    remove(player, {reason::seat_lost});
  }
  if (!seats_.contains(player) && !attach.entered) enter(player, attach);

  const auto found = seats_.find(player);
  if (found == seats_.end()) return;
  Seat& seat = found->second;
  if (attach.visit != seat.visit || attach.connection < seat.connection) return;
  if (attach.login != seat.login) {
    // A new login has not asked to leave. If it does, it waits the whole time again.
    seat.last_input = 0;
    const auto delayed = delayed_leaves_.find(player);
    if (delayed != delayed_leaves_.end() && !delayed->second.is_kick &&
        delayed->second.why.reason == reason::asked) {
      delayed_leaves_.erase(delayed);
    }
  }
  seat.login = attach.login;
  seat.connection = attach.connection;
  seat.expires = never;
  set_connected(player, seat, true);
}

void Machine::set_connected(ObjectId player, Seat& seat, bool is_connected) {
  if (std::exchange(seat.is_disconnected, !is_connected) == is_connected) {
    simulation_->set_connected(player, is_connected);
  }
}

void Machine::enter(ObjectId player, const Attach& attach) {
  const PlayerVisit who{player, attach.account, attach.visit};
  if (outcome_.effects.locked.value_or(is_locked_) && !attach.entry.is_return) {
    outcome_.consequences.emplace_back(Departure{who, {reason::room_locked}});
    return;
  }

  Entrant entrant{.player = player,
                  .name = attach.account,
                  .exp = attach.account_state.exp,
                  .loadout = attach.account_state.loadout,
                  .away_ms = attach.away_ms,
                  .by_portal = attach.entry.by_portal,
                  .arrival = attach.entry.arrival,
                  .is_new_instance = attach.entry.is_new_instance,
                  .is_return = attach.entry.is_return,
                  .data = attach.data,
                  .balances = attach.account_state.balances,
                  .display_name = attach.display_name};
  std::optional<PackedReader> avatar;
  if (!attach.avatar.empty()) entrant.avatar = avatar.emplace(attach.avatar).root<wire::Avatar>();

  if (simulation_->enter(entrant)) {
    add_seat(player) = {
        .account = attach.account, .visit = attach.visit, .display_name = attach.display_name};
    outcome_.consequences.emplace_back(Arrival{who});
    return;
  }
  Departure departure{who, {simulation_->entry_refusal()}};
  departure.is_reason_from_game = !departure.why.reason.empty();
  if (!departure.is_reason_from_game) departure.why.reason = reason::room_full;
  outcome_.consequences.emplace_back(std::move(departure));
}

void Machine::detach(Seat& seat, std::uint32_t grace_ms) {
  const Tick expires = tick_ + origin_.tick_length().tick_at(grace_ms);
  if (seat.expires == never) seat.detached_at = tick_;
  seat.expires = std::min(seat.expires, expires);
  next_expiry_ = 0;
}

bool Machine::take(ObjectId player, Seat& seat, std::int64_t login, InputNumber number) {
  if (login != seat.login || number <= seat.last_input) return false;
  seat.last_input = number;
  outcome_.accepted_inputs.push_back({player, login, number});
  return true;
}

void Machine::play(ObjectId player, const GameInput& play) {
  outcome_.accepted_inputs.back().is_message = play.is_message;
  const kj::ArrayPtr<const capnp::word> segment(
      reinterpret_cast<const capnp::word*>(play.body.data()), play.body.size());
  try {
    capnp::SegmentArrayMessageReader reader(kj::arrayPtr(&segment, 1), input_limits);
    if (play.is_message)
      return handle_message(player, play.number, reader.getRoot<wire::Message>());
    const auto input = reader.getRoot<capnp::AnyPointer>();
    play.is_late ? simulation_->play_late(player, play.number, input, outcome_.effects)
                 : simulation_->play(player, play.number, input, outcome_.effects);
  } catch (const kj::Exception&) {
    outcome_.effects.refusals.push_back({player, play.number, reason::malformed});
  }
}

Departure Machine::leave(ObjectId player, const Seat& seat, Remove why) {
  Departure departure{{player, seat.account, seat.visit}, std::move(why)};
  simulation_->before_leave(player, departure.why.reason);
  StackBuilder<64> avatar;
  if (simulation_->leave(player, avatar.init<wire::Avatar>())) {
    departure.avatar = pack(avatar.message());
  }
  take_requests();
  return departure;
}

void Machine::remove(ObjectId player, Remove why, bool is_kick) {
  Departure departure = leave(player, seats_.at(player), std::move(why));
  departure.is_reason_from_game = is_kick;
  outcome_.consequences.emplace_back(std::move(departure));
  seats_.erase(player);
  std::erase(seated_, player);
  delayed_leaves_.erase(player);
}

// Asking again, as a session does after each attach, may change the destination but not the time.
void Machine::ask_to_leave(ObjectId player, const Seat& seat, const Remove& why) {
  take_requests();
  const bool is_in_combat = waits_for_combat(why) && !simulation_->may_leave(player);
  if (!is_in_combat && !awaits_transfer(seat)) return remove(player, why);
  const DelayedLeave first{.deadline = tick_ + (waits_for_combat(why) ? longest_leave_delay() : 0)};
  DelayedLeave& delayed = delayed_leaves_.try_emplace(player, first).first->second;
  if (delayed.is_kick) return;
  if (delayed.why.reason != reason::summoned) delayed.why = why;
  if (why.destination != 0) {
    outcome_.consequences.emplace_back(DepartureDelay{{player, seat.account, seat.visit}});
  }
}

void Machine::finish_delayed_leaves() {
  if (delayed_leaves_.empty()) return;
  take_requests();
  std::vector<ObjectId> due;
  for (const auto& [player, delayed] : delayed_leaves_) {
    if (awaits_transfer(seats_.at(player))) continue;
    if (delayed.deadline <= tick_ || simulation_->may_leave(player)) due.push_back(player);
  }
  for (const ObjectId player : due) {
    const DelayedLeave& delayed = delayed_leaves_.at(player);
    remove(player, delayed.why, delayed.is_kick);
  }
}

Tick Machine::longest_leave_delay() const {
  return origin_.tick_length().tick_at(max_leave_delay_ms);
}

void Machine::expire_seats() {
  std::vector<ObjectId> expired;
  next_expiry_ = never;
  take_requests();
  for (auto& [player, seat] : seats_) {
    if (seat.expires == never) continue;
    const Tick given_up = seat.detached_at + time_to_reattach.in_ticks(origin_.tick_length());
    if (given_up <= tick_) set_connected(player, seat, false);
    if (!seat.is_disconnected) next_expiry_ = std::min(next_expiry_, given_up);
    // A short grace is no quicker way out of combat than asking to leave.
    if (seat.expires <= tick_ && !awaits_transfer(seat) &&
        (seat.detached_at <= tick_ - longest_leave_delay() || simulation_->may_leave(player))) {
      expired.push_back(player);
    } else {
      next_expiry_ = std::min(next_expiry_, seat.expires);
    }
  }
  for (const ObjectId player : expired) remove(player, {reason::timed_out});
}

void Machine::set_locked(bool is_locked) {
  outcome_.lock_changed = std::exchange(is_locked_, is_locked) != is_locked;
  if (!is_locked) return;
  // enter() has no effects, so a kind that locks on an entry turns the tick's later ones away
  // itself.
  for (Consequence& consequence : outcome_.consequences) {
    auto* departure = std::get_if<Departure>(&consequence);
    if (departure != nullptr && !departure->is_reason_from_game &&
        departure->why.reason == reason::room_full) {
      departure->why.reason = reason::room_locked;
    }
  }
}

}  // namespace troupe::room
