#include "bots/stay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "room/encoding.hpp"

namespace troupe::bots {
namespace {

constexpr TimeSpan verify_period = std::chrono::seconds(2);
constexpr TimeSpan stall = std::chrono::milliseconds(100);

// Patches are costly to apply, so a bot keeps only what it verifies or reads.
ScriptMirror::Parts parts_to_keep(const Group& group, bool verify) {
  ScriptMirror::Parts parts{.state = verify, .view = verify};
  for (const Action& action : group.actions) {
    for (const Pattern* pattern : {&action.value, &action.key}) {
      parts.state |= pattern->needs().state;
      parts.view |= pattern->needs().view;
    }
  }
  return parts;
}

}  // namespace

Stay::Stay(const Tactics::Means& means, const Group& group, wire::Joined::Reader joined)
    : means_(means),
      group_(group),
      room_(joined.getRoom().getId()),
      stay_(joined.getStay()),
      kind_(room::as_string(joined.getRoom().getKind())),
      tactics_(make_tactics(kind_, means)),
      script_(kind_, parts_to_keep(group, means.verify)),
      messenger_(means, script_),
      receipts_(means.tally) {}

void Stay::see(wire::ServerMessage::Reader message) {
  switch (message.which()) {
    case wire::ServerMessage::FRAME:
      return see_frame(message.getFrame());
    case wire::ServerMessage::ACK:
      hear(Clock::now());
      return receipts_.acknowledged(message.getAck(), *heard_at_);
    case wire::ServerMessage::REFUSAL:
      return receipts_.refused(message.getRefusal().getInput(),
                               message.getRefusal().getReason().cStr());
    case wire::ServerMessage::SCENE:
      awaits_view_ = true;
      receipts_.saw_scene();
      if (tactics_) tactics_->see_scene(message.getScene());
      return;
    case wire::ServerMessage::SNAPSHOT:
      return see_snapshot(message.getSnapshot());
    default:
      return;
  }
}

void Stay::see_frame(wire::RoomData::Reader frame) {
  if (last_tick_ != frame.getTick()) count_tick(frame.getTick(), Clock::now());
  receipts_.saw_frame(tactics_ ? tactics_->see_frame(frame) : 0);
  try {
    script_.apply_frame(frame);
  } catch (const BadValue&) {
    ++means_.tally.outcomes.mismatches;
  }
}

void Stay::count_tick(std::uint64_t tick, Time now) {
  ++means_.tally.traffic.frames;
  if (last_tick_) {
    const auto ticks = static_cast<std::int64_t>(tick - std::min(tick, *last_tick_));
    if (now - last_tick_at_ - ticks * means_.client.tick() > stall) ++means_.tally.traffic.stalls;
  }
  last_tick_ = tick;
  last_tick_at_ = now;
  hear(now);
}

void Stay::see_snapshot(wire::RoomData::Reader snapshot) {
  if (!has_begun_) begin(Clock::now());
  awaits_last_comparison_ = false;
  const bool was_asked_for = std::exchange(awaits_comparison_, false);
  const bool compares = !std::exchange(awaits_view_, false) && was_asked_for;
  bool matches = !compares || !tactics_ || tactics_->matches(snapshot);
  if (tactics_) tactics_->see_snapshot(snapshot);
  try {
    matches = matches && (!compares || script_.matches(snapshot));
    script_.apply_snapshot(snapshot);
  } catch (const BadValue&) {
    matches = false;
  }
  if (compares) {
    ++means_.tally.outcomes.comparisons;
    owes_comparison_ = false;
  }
  if (!matches) ++means_.tally.outcomes.mismatches;
}

// Each bot has its own phase in each period, so that the load is even.
void Stay::begin(Time now) {
  has_begun_ = true;
  if (group_.stay) ends_at_ = now + *group_.stay;
  if (means_.verify && script_.knows_kind()) {
    verify_at_ = now + part_of(verify_period);
    owes_comparison_ = true;
  } else if (means_.verify) {
    means_.tally.kinds_without_mirror.insert(kind_);
  }
  for (const Action& action : group_.actions) {
    ActionCounts& counts = means_.tally.outcomes.actions[action.label];
    if (can(action)) {
      chores_.push_back(
          {&action, &counts, now + part_of(action.period), means_.random.below(1000)});
    } else if (!has_action_for_kind()) {
      counts.obstacle = fmt::format("it does not fit a room of the kind '{}'", kind_);
    }
  }
}

bool Stay::can(const Action& action) const {
  return action.fits_any_kind() || (tactics_ && tactics_->can(action.verb));
}

// Its others are then skipped, since portals can lead a group to both worlds and battles.
bool Stay::has_action_for_kind() const {
  return std::ranges::any_of(
      group_.actions, [&](const Action& action) { return !action.fits_any_kind() && can(action); });
}

TimeSpan Stay::part_of(TimeSpan span) {
  return span * means_.random.below(1000) / 1000;
}

void Stay::hear(Time now) {
  note_silence(now);
  heard_at_ = now;
}

void Stay::note_silence(Time now) {
  TimeSpan& longest = means_.tally.traffic.longest_gap;
  longest = std::max(longest, now - heard_at_.value_or(now));
}

Time Stay::act(Time now) {
  if (now >= verify_at_) {
    verify_at_ = now + verify_period;
    ask_for_comparison();
  }
  Time next = Time::max();
  for (Chore& chore : chores_) {
    while (chore.due <= now) perform(chore);
    next = std::min(next, chore.due);
  }
  return next;
}

void Stay::ask_for_comparison() {
  awaits_comparison_ = means_.client.resync() != 0;
}

bool Stay::wind_up() {
  if (std::exchange(owes_comparison_, false)) {
    if (!awaits_comparison_) ask_for_comparison();
    awaits_last_comparison_ = awaits_comparison_;
  }
  return receipts_.empty() && !messenger_.awaits_calls() && !awaits_last_comparison_;
}

void Stay::perform(Chore& chore) {
  const Action& action = *chore.action;
  const std::optional<std::uint32_t> number = send(chore);
  if (!number) {
    chore.counts->obstacle = "a path in its value led to nothing";
  } else if (*number == 0) {
    ++means_.tally.outcomes.unsent_inputs;
  } else {
    ++chore.counts->sent;
  }
  chore.due = number && ++chore.done == action.times ? Time::max() : chore.due + action.period;
}

std::optional<std::uint32_t> Stay::send(Chore& chore) {
  using Verb = Action::Verb;
  const Action& action = *chore.action;
  if (action.verb == Verb::send || action.verb == Verb::call) {
    const auto number = messenger_.perform(action, chore.done, chore.due, *chore.counts);
    if (action.verb == Verb::send && number > 0U)
      receipts_.sent(*number, chore.due, false, nullptr);
    return number;
  }
  const std::uint32_t number = action.verb == Verb::chat ? means_.client.chat(action.text)
                                                         : tactics_->act(action, chore.turn++);
  const bool is_traceable = action.verb == Verb::cast || action.verb == Verb::deploy;
  if (number != 0) receipts_.sent(number, chore.due, is_traceable, chore.counts);
  return number;
}

}  // namespace troupe::bots
