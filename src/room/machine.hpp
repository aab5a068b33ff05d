#pragma once

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>

#include "room/consequence.hpp"
#include "room/frames.hpp"
#include "room/input.hpp"
#include "troupe/kind.hpp"

namespace troupe::room {

using troupe::never;

/// What the machine keeps for each player in the room. Attach explains the three counters.
struct Seat {
  std::string account;
  std::int64_t visit = 0;
  std::int64_t login = 0;
  std::int64_t connection = 0;
  InputNumber last_input = 0;  ///< The last input of this login that was accepted.

  /// While no session is attached, the tick at which the player loses the seat.
  Tick expires = never;

  Tick detached_at = 0;          ///< It is meaningful only while `expires` is set.
  bool is_disconnected = false;  ///< What the simulation was last told.
  std::string display_name;
};

/// All that one tick produces, apart from its frames.
struct TickOutcome {
  /// An input that was not a repeat, and must be acknowledged.
  struct AcceptedInput {
    ObjectId player{};
    std::int64_t login = 0;
    InputNumber number = 0;
    bool is_message = false;
  };

  struct ChatLine {
    ObjectId player{};
    std::string name;
    std::string text;
    std::string display_name;
  };

  Effects effects;  ///< Its rewards and requests have been moved to `consequences`.
  std::vector<AcceptedInput> accepted_inputs;
  std::vector<ChatLine> chat;
  std::vector<Consequence> consequences;
  std::multiset<std::string> accounts_with_replaced_data;  ///< Once for each ReplaceData taken.
  std::string content_refusal;  ///< Why the kind refused new content, if it gave a reason.
  bool content_switched = false;
  bool lock_changed = false;
};

/// The origin of a new room, with the tick length that its kind chooses. `blueprint` must be part
/// of `content`.
Origin make_origin(const Kind& kind, const content::SharedBundle& content,
                   const content::Blueprint& blueprint);

/// Finds content by its hash. Throws if there is none.
using ContentSource = std::function<content::SharedBundle(const std::string& hash)>;

/// A room as a deterministic state machine. It wraps the kind's own simulation with what every kind
/// needs: seats, input sequence numbers, the lock and pending transfers. Moves, takeovers and
/// replays are all made of save(), restore() and step().
class Machine {
 public:
  /// Creates a new room. `kind` must outlive it.
  Machine(const Kind& kind, Origin origin);

  /// Throws if this program cannot read the checkpoint. A checkpoint of release 0.1.0 has no key
  /// for the random generator, and gets `fallback_key`.
  static Machine restore(ByteSpan checkpoint, const Registry& kinds, const ContentSource& contents,
                         const Random::Key& fallback_key = {});
  Bytes save() const;

  /// Runs the next tick. The outcome is valid until the next call.
  TickOutcome& step(std::span<const Input> inputs, const ContentSource& contents);

  /// The next tick that has work even without inputs, or `never`. It may be in the past.
  Tick next_due() const;

  /// Advances to `tick` without inputs, but stops before next_due().
  void skip_to(Tick tick);

  /// Advances to `tick` even past ticks that have work, which the next tick then finds overdue. No
  /// journal records this, so the room's history must start anew after it.
  void jump_to(Tick tick) { tick_ = std::max(tick_, tick); }

  /// Ends the room by sending every player away, with the last tick's settlement if it had one.
  std::vector<Consequence> remove_all_players(RoomId room, const std::string& reason);

  const Kind& kind() const { return *kind_; }
  const Origin& origin() const { return origin_; }
  Tick tick() const { return tick_; }
  const boost::container::flat_map<ObjectId, Seat>& seats() const { return seats_; }
  const Seat* seat_of(ObjectId player) const;
  bool is_locked() const { return is_locked_; }
  bool has_pending_transfers() const { return !pending_transfers_.empty(); }
  Simulation& simulation() { return *simulation_; }

  /// The room's scene. If it is large and the kind says that it is fixed, it is encoded only once
  /// for each version of the content.
  SharedScene scene();

  /// False if it was restored from a checkpoint that another version of the rules wrote.
  bool has_same_rules() const { return has_same_rules_; }

 private:
  /// A leave that must wait. It happens when the player's transfers have their results, and either
  /// the rules allow it or the deadline has come.
  struct DelayedLeave {
    Remove why;
    Tick deadline = 0;
    bool is_kick = false;  ///< The rules asked for it, so a new login does not cancel it.
  };

  Machine(const Kind& kind, Origin origin, std::unique_ptr<Simulation> simulation);

  // Ticks and inputs, in machine.cpp.
  void clear_outcome();
  void switch_content(content::SharedBundle content);
  void apply_all(std::span<const Input> inputs);
  void apply(const Input& input);
  bool accept_input(ObjectId player, Seat& seat, std::int64_t login, InputNumber number);
  void run_game_input(ObjectId player, const GameInput& game_input);

  // Seats, in machine_seats.cpp.
  std::size_t index_of_seat(ObjectId player) const;
  Seat* find_seat(ObjectId player);
  Seat& add_seat(ObjectId player);
  void attach(ObjectId player, const Attach& attach);
  void set_connected(ObjectId player, Seat& seat, bool is_connected);
  void enter(ObjectId player, const Attach& attach);
  void detach(Seat& seat, std::uint32_t grace_ms);
  Departure leave(ObjectId player, const Seat& seat, Remove why);
  void remove(ObjectId player, Remove why, bool is_kick = false);
  void leave_when_allowed(ObjectId player, const Seat& seat, const Remove& why);
  void finish_delayed_leaves();
  Tick max_leave_delay() const;
  void expire_seats();
  void set_locked(bool is_locked);

  // Messages, the inbox and the rules' requests, in machine_requests.cpp.
  void handle_message(ObjectId player, InputNumber number, wire::Message::Reader in);
  void handle_inbox(const InboxItem& item);
  void grant_reward(ObjectId player, Amounts items, bool is_from_settlement = false);
  void collect_requests();
  void collect_effects();
  bool awaits_transfer(const Seat& seat) const;

  const Kind* kind_;
  Origin origin_;
  std::unique_ptr<Simulation> simulation_;
  Tick tick_ = 0;
  boost::container::flat_map<ObjectId, Seat> seats_;
  boost::container::flat_map<ObjectId, DelayedLeave> delayed_leaves_;  ///< Each has a seat.
  bool is_locked_ = false;
  std::int64_t last_transfer_ = 0;  ///< The last id that a transfer was given.

  /// The transfers whose results have yet to come: the accounts of each, by its id.
  std::map<std::int64_t, std::vector<std::string>> pending_transfers_;

  std::optional<Effects::Settlement> delayed_settlement_;  ///< It waits for those results.

  // The rest is not saved, because the room's state does not depend on it.
  std::vector<ObjectId> seated_players_;  ///< The keys of `seats_`, which are quicker to search.
  Tick next_expiry_ = 0;                  ///< No seat needs expire_seats() before this tick.
  std::int64_t ledger_counter_ = 0;
  bool has_same_rules_ = true;
  TickOutcome outcome_;
  SharedScene cached_scene_;
};

}  // namespace troupe::room
