#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bots/controller.hpp"
#include "bots/input_tracker.hpp"
#include "bots/script_actions.hpp"

namespace troupe::bots {

/// One visit of a bot to a room. It performs the workload's actions on schedule, whatever the
/// server does, and counts what comes back.
class Visit {
 public:
  Visit(const BotContext& context, const Group& group, wire::Joined::Reader joined);

  /// Whether this `joined` is for the same visit, as after a resume or a move.
  bool is_continued_by(wire::Joined::Reader joined) const {
    return joined.getRoom().getId() == room_ && joined.getStay() == visit_;
  }
  InputTracker& inputs() { return inputs_; }

  /// Call it with each message that the client passes on.
  void on_message(wire::ServerMessage::Reader message);
  void on_answer(const Answer& answer) { script_actions_.on_answer(answer, Clock::now()); }

  /// Performs all the actions that were due by now. Returns when the next one is due.
  Time act(Time now);

  /// Whether the visit has lasted as long as the workload says.
  bool is_over(Time now) const { return ends_at_ && now >= *ends_at_; }

  /// Call it instead of `act` until it returns true. Then no answer is outstanding, and the bot may
  /// leave. If the visit has had no comparison with a snapshot yet, it asks for one now.
  bool prepare_to_leave();

  /// Records the time since the last update. It is called regularly, since a gap may never end.
  void record_gap(Time now);

  /// The visit was cut short, so its unacknowledged inputs count as lost.
  void give_up(Time now) { inputs_.give_up(now); }

 private:
  /// One action of the workload, and when this bot performs it next.
  struct ScheduledAction {
    const Action* action;
    ActionCounts* counts;
    Time due;
    std::uint32_t turn;
    int done = 0;
  };

  void begin(Time now);
  bool can(const Action& action) const;
  bool has_action_for_kind() const;
  void on_frame(wire::RoomData::Reader frame);
  void count_tick(std::uint64_t tick, Time now);
  void on_snapshot(wire::RoomData::Reader snapshot);
  void ask_for_comparison();
  void on_update(Time now);
  void perform(ScheduledAction& scheduled);
  std::optional<std::uint32_t> send(ScheduledAction& scheduled);
  TimeSpan random_part_of(TimeSpan span);

  BotContext context_;
  const Group& group_;
  std::uint64_t room_;
  std::uint64_t visit_;
  std::string kind_;
  std::unique_ptr<Controller> controller_;
  ScriptMirror script_;
  ScriptActions script_actions_;
  InputTracker inputs_;
  std::vector<ScheduledAction> schedule_;
  std::optional<Time> updated_at_;
  std::optional<Time> ends_at_;
  std::optional<std::uint64_t> last_tick_;
  Time last_tick_at_;
  Time verify_at_ = Time::max();
  bool has_begun_ = false;
  bool owes_comparison_ = false;
  bool awaits_comparison_ = false;
  bool awaits_last_comparison_ = false;
  // The first snapshot after a scene does not follow from any frames, so it is not compared.
  bool awaits_first_snapshot_ = true;
};

}  // namespace troupe::bots
