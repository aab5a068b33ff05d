#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bots/messenger.hpp"
#include "bots/receipts.hpp"
#include "bots/tactics.hpp"

namespace troupe::bots {

/// A bot's time in one room: it acts on schedule whatever the server does, and notes what comes
/// back.
class Stay {
 public:
  Stay(const Tactics::Means& means, const Group& group, wire::Joined::Reader joined);

  bool is_continued_by(wire::Joined::Reader joined) const {
    return joined.getRoom().getId() == room_ && joined.getStay() == stay_;
  }
  Receipts& receipts() { return receipts_; }

  /// Takes each message that the client passes on.
  void see(wire::ServerMessage::Reader message);
  void see(const Answer& answer) { messenger_.see(answer, Clock::now()); }

  /// Does all that was due by now. Returns when there is more to do.
  Time act(Time now);

  /// The workload's time for a stay has passed.
  bool is_over(Time now) const { return ends_at_ && now >= *ends_at_; }

  /// Call it in place of `act` until it returns true, when nothing is awaited and the bot may
  /// leave. A stay that was too short for a comparison gets one now.
  bool wind_up();

  /// A silence counts while it lasts, in case it never ends.
  void note_silence(Time now);

  /// The stay was cut short, and what was not acknowledged is lost.
  void give_up(Time now) { receipts_.give_up(now); }

 private:
  struct Chore {
    const Action* action;
    ActionCounts* counts;
    Time due;
    std::uint32_t turn;
    int done = 0;
  };

  void begin(Time now);
  bool can(const Action& action) const;
  bool has_action_for_kind() const;
  void see_frame(wire::RoomData::Reader frame);
  void count_tick(std::uint64_t tick, Time now);
  void see_snapshot(wire::RoomData::Reader snapshot);
  void ask_for_comparison();
  void hear(Time now);
  void perform(Chore& chore);
  std::optional<std::uint32_t> send(Chore& chore);
  TimeSpan part_of(TimeSpan span);

  Tactics::Means means_;
  const Group& group_;
  std::uint64_t room_;
  std::uint64_t stay_;
  std::string kind_;
  std::unique_ptr<Tactics> tactics_;
  ScriptMirror script_;
  Messenger messenger_;
  Receipts receipts_;
  std::vector<Chore> chores_;
  std::optional<Time> heard_at_;
  std::optional<Time> ends_at_;
  std::optional<std::uint64_t> last_tick_;
  Time last_tick_at_;
  Time verify_at_ = Time::max();
  bool has_begun_ = false;
  bool owes_comparison_ = false;
  bool awaits_comparison_ = false;
  bool awaits_last_comparison_ = false;
  bool awaits_view_ = true;  // The next snapshot starts a view, and follows from no frames.
};

}  // namespace troupe::bots
