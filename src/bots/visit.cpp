#include "bots/visit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "room/encoding.hpp"

namespace troupe::bots {
namespace {

constexpr TimeSpan verify_period = std::chrono::seconds(2);
constexpr TimeSpan stall_threshold = std::chrono::milliseconds(100);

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

Visit::Visit(const BotContext& context, const Group& group, wire::Joined::Reader joined)
    : context_(context),
      group_(group),
      room_(joined.getRoom().getId()),
      visit_(joined.getStay()),
      kind_(room::as_string(joined.getRoom().getKind())),
      controller_(make_controller(kind_, context)),
      script_(kind_, parts_to_keep(group, context.verify)),
      script_actions_(context, script_),
      inputs_(context.stats) {}

void Visit::on_message(wire::ServerMessage::Reader message) {
  switch (message.which()) {
    case wire::ServerMessage::FRAME:
      return on_frame(message.getFrame());
    case wire::ServerMessage::ACK:
      on_update(Clock::now());
      return inputs_.on_ack(message.getAck(), *updated_at_);
    case wire::ServerMessage::REFUSAL:
      return inputs_.on_refusal(message.getRefusal().getInput(),
                                message.getRefusal().getReason().cStr());
    case wire::ServerMessage::SCENE:
      awaits_first_snapshot_ = true;
      inputs_.on_scene();
      if (controller_) controller_->on_scene(message.getScene());
      return;
    case wire::ServerMessage::SNAPSHOT:
      return on_snapshot(message.getSnapshot());
    default:
      return;
  }
}

void Visit::on_frame(wire::RoomData::Reader frame) {
  if (last_tick_ != frame.getTick()) count_tick(frame.getTick(), Clock::now());
  inputs_.on_frame(controller_ ? controller_->on_frame(frame) : 0);
  try {
    script_.apply_frame(frame);
  } catch (const BadValue&) {
    ++context_.stats.outcomes.mismatches;
  }
}

void Visit::count_tick(std::uint64_t tick, Time now) {
  ++context_.stats.traffic.frames;
  if (last_tick_) {
    const auto ticks = static_cast<std::int64_t>(tick - std::min(tick, *last_tick_));
    if (now - last_tick_at_ - ticks * context_.client.tick() > stall_threshold)
      ++context_.stats.traffic.stalls;
  }
  last_tick_ = tick;
  last_tick_at_ = now;
  on_update(now);
}

void Visit::on_snapshot(wire::RoomData::Reader snapshot) {
  if (!has_begun_) begin(Clock::now());
  awaits_last_comparison_ = false;
  const bool was_asked_for = std::exchange(awaits_comparison_, false);
  const bool compares = !std::exchange(awaits_first_snapshot_, false) && was_asked_for;
  bool matches = !compares || !controller_ || controller_->matches(snapshot);
  if (controller_) controller_->on_snapshot(snapshot);
  try {
    matches = matches && (!compares || script_.matches(snapshot));
    script_.apply_snapshot(snapshot);
  } catch (const BadValue&) {
    matches = false;
  }
  if (compares) {
    ++context_.stats.outcomes.comparisons;
    owes_comparison_ = false;
  }
  if (!matches) ++context_.stats.outcomes.mismatches;
}

// Each action starts at a random point of its period, so that the load of many bots is even.
void Visit::begin(Time now) {
  has_begun_ = true;
  if (group_.visit_length) ends_at_ = now + *group_.visit_length;
  if (context_.verify && script_.knows_kind()) {
    verify_at_ = now + random_part_of(verify_period);
    owes_comparison_ = true;
  } else if (context_.verify) {
    context_.stats.kinds_without_mirror.insert(kind_);
  }
  for (const Action& action : group_.actions) {
    ActionCounts& counts = context_.stats.outcomes.actions[action.label];
    if (can(action)) {
      schedule_.push_back(
          {&action, &counts, now + random_part_of(action.period), context_.random.below(1000)});
    } else if (!has_action_for_kind()) {
      counts.why_not_sent = fmt::format("it does not fit a room of the kind '{}'", kind_);
    }
  }
}

bool Visit::can(const Action& action) const {
  return action.fits_any_kind() || (controller_ && controller_->can(action.type));
}

// If so, the group's other actions are skipped without an error, since portals can lead a group to
// both worlds and battles.
bool Visit::has_action_for_kind() const {
  return std::ranges::any_of(
      group_.actions, [&](const Action& action) { return !action.fits_any_kind() && can(action); });
}

TimeSpan Visit::random_part_of(TimeSpan span) {
  return span * context_.random.below(1000) / 1000;
}

void Visit::on_update(Time now) {
  record_gap(now);
  updated_at_ = now;
}

void Visit::record_gap(Time now) {
  TimeSpan& longest = context_.stats.traffic.longest_gap;
  longest = std::max(longest, now - updated_at_.value_or(now));
}

Time Visit::act(Time now) {
  if (now >= verify_at_) {
    verify_at_ = now + verify_period;
    ask_for_comparison();
  }
  Time next = Time::max();
  for (ScheduledAction& scheduled : schedule_) {
    while (scheduled.due <= now) perform(scheduled);
    next = std::min(next, scheduled.due);
  }
  return next;
}

void Visit::ask_for_comparison() {
  awaits_comparison_ = context_.client.resync() != 0;
}

bool Visit::prepare_to_leave() {
  if (std::exchange(owes_comparison_, false)) {
    if (!awaits_comparison_) ask_for_comparison();
    awaits_last_comparison_ = awaits_comparison_;
  }
  return inputs_.empty() && !script_actions_.awaits_calls() && !awaits_last_comparison_;
}

void Visit::perform(ScheduledAction& scheduled) {
  const Action& action = *scheduled.action;
  const std::optional<std::uint32_t> number = send(scheduled);
  if (!number) {
    scheduled.counts->why_not_sent = "a path in its value led to nothing";
  } else if (*number == 0) {
    ++context_.stats.outcomes.unsent_inputs;
  } else {
    ++scheduled.counts->sent;
  }
  scheduled.due =
      number && ++scheduled.done == action.times ? Time::max() : scheduled.due + action.period;
}

std::optional<std::uint32_t> Visit::send(ScheduledAction& scheduled) {
  using Type = Action::Type;
  const Action& action = *scheduled.action;
  if (action.type == Type::send || action.type == Type::call) {
    const auto number =
        script_actions_.perform(action, scheduled.done, scheduled.due, *scheduled.counts);
    if (action.type == Type::send && number > 0U)
      inputs_.on_sent(*number, scheduled.due, false, nullptr);
    return number;
  }
  const std::uint32_t number = action.type == Type::chat
                                   ? context_.client.chat(action.text)
                                   : controller_->act(action, scheduled.turn++);
  const bool is_traceable = action.type == Type::cast || action.type == Type::deploy;
  if (number != 0) inputs_.on_sent(number, scheduled.due, is_traceable, scheduled.counts);
  return number;
}

}  // namespace troupe::bots
