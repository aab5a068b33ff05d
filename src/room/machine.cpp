#include "room/machine.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/overloaded.hpp"
#include "room/encoded_scene.hpp"
#include "room/encoding.hpp"
#include "troupe/reason.hpp"

namespace troupe::room {
namespace {

constexpr capnp::ReaderOptions input_limits{.traversalLimitInWords = 4096, .nestingLimit = 16};

}  // namespace

Origin make_origin(const Kind& kind, const content::SharedBundle& content,
                   const content::Blueprint& blueprint) {
  const TickLength tick =
      kind.choose_tick ? kind.choose_tick(*content, blueprint) : blueprint.tick_length();
  return {.content = content, .blueprint = &blueprint, .tick_ms = tick.ms, .tick_hz = tick.hz};
}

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
  collect_effects();
  return outcome_;
}

Tick Machine::next_due() const {
  if (!delayed_leaves_.empty()) return 0;
  return std::min(simulation_->next_due(), seats_.empty() ? never : next_expiry_);
}

void Machine::skip_to(Tick tick) {
  const Tick last = std::min(tick, next_due() - 1);
  if (last <= tick_) return;
  // The last of the skipped ticks still runs, so that the simulation knows the time.
  tick_ = last - 1;
  step({}, {});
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

// If the room's blueprint is gone from the new content, or is now of another kind, the room keeps
// the content that it has.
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
  cached_scene_ = nullptr;
}

SharedScene Machine::scene() {
  if (cached_scene_ && simulation_->has_fixed_scene()) return cached_scene_;
  capnp::MallocMessageBuilder message;
  const auto body = message.initRoot<capnp::AnyPointer>();
  simulation_->write_scene(body);
  SharedScene scene = encode_scene(body.asReader());
  if (scene->id != 0) cached_scene_ = scene;
  return scene;
}

// In a crowded room, the players' state has left the processor's cache since the last tick. Loading
// that of several players at once takes hardly longer than waiting for that of one.
void Machine::apply_all(std::span<const Input> inputs) {
  constexpr std::size_t min_crowd = 256;
  constexpr std::size_t group_size = 32;
  for (std::size_t first = 0; first < inputs.size(); first += group_size) {
    const auto group = inputs.subspan(first, std::min(group_size, inputs.size() - first));
    if (seats_.size() >= min_crowd) {
      std::array<ObjectId, group_size> players{};
      std::ranges::transform(group, players.begin(), &Input::player);
      for (const Input& input : group) {
        if (const Seat* seat = seat_of(input.player)) __builtin_prefetch(&seat->login);
      }
      simulation_->prefetch(std::span(players).first(group.size()));
    }
    for (const Input& input : group) apply(input);
  }
}

void Machine::apply(const Input& input) {
  const ObjectId player = input.player;
  Seat* const seat = find_seat(player);
  const Overloaded handle{
      [&](const GameInput& game_input) {
        if (seat != nullptr && accept_input(player, *seat, game_input.login, game_input.number))
          run_game_input(player, game_input);
      },
      [&](const ChatInput& chat) {
        if (seat == nullptr || !accept_input(player, *seat, chat.login, chat.number)) return;
        if (!chat.text.empty())
          outcome_.chat.push_back({player, seat->account, chat.text, seat->display_name});
      },
      [&](const Attach& request) { attach(player, request); },
      [&](const Detach& lost) {
        if (seat == nullptr || seat->connection != lost.connection) return;
        detach(*seat, lost.grace_ms);
        set_connected(player, *seat, false);
      },
      [&](const Remove& why) {
        if (seat != nullptr) leave_when_allowed(player, *seat, why);
      },
      [&](const AccountState& account_state) {
        if (seat == nullptr) return;
        simulation_->set_balances(player, account_state.balances);
        simulation_->set_loadout(player,
                                 OptionalStruct<wire::Loadout>(account_state.loadout).get());
      },
      [&](const Restart& restart) {
        for (auto& entry : seats_) detach(entry.second, restart.grace_ms);
      },
      [&](const InboxItem& item) { handle_inbox(item); },
      [](const SwitchContent&) { /* Done before the tick began. */ }};
  std::visit(handle, input.what);
}

// Returns false for an input of another login, and for one that was accepted before.
bool Machine::accept_input(ObjectId player, Seat& seat, std::int64_t login, InputNumber number) {
  if (login != seat.login || number <= seat.last_input) return false;
  seat.last_input = number;
  outcome_.accepted_inputs.push_back({player, login, number});
  return true;
}

void Machine::run_game_input(ObjectId player, const GameInput& game_input) {
  outcome_.accepted_inputs.back().is_message = game_input.is_message;
  const kj::ArrayPtr<const capnp::word> segment(
      reinterpret_cast<const capnp::word*>(game_input.body.data()), game_input.body.size());
  try {
    capnp::SegmentArrayMessageReader reader(kj::arrayPtr(&segment, 1), input_limits);
    if (game_input.is_message)
      return handle_message(player, game_input.number, reader.getRoot<wire::Message>());
    const auto input = reader.getRoot<capnp::AnyPointer>();
    game_input.is_late ? simulation_->play_late(player, game_input.number, input, outcome_.effects)
                       : simulation_->play(player, game_input.number, input, outcome_.effects);
  } catch (const kj::Exception&) {
    outcome_.effects.refusals.push_back({player, game_input.number, reason::malformed});
  }
}

}  // namespace troupe::room
