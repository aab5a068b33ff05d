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

struct Seat {
  std::string account;
  std::int64_t visit = 0;
  std::int64_t login = 0;
  std::int64_t connection = 0;
  InputNumber last_input = 0;
  Tick expires = never;          ///< Set while no connection is attached.
  Tick detached_at = 0;          ///< Since when. It counts only while `expires` is set.
  bool is_disconnected = false;  ///< As the simulation was last told.
  std::string display_name;
};

/// All that one tick gives out, apart from its frames.
struct TickOutcome {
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

  Effects effects;
  std::vector<AcceptedInput> accepted_inputs;
  std::vector<ChatLine> chat;
  std::vector<Consequence> consequences;
  std::set<std::string> accounts_with_replaced_data;  ///< The tick took a ReplaceData for these.
  std::string content_refusal;  ///< Why the kind did not take new content, if it says.
  bool content_switched = false;
  bool lock_changed = false;
};

/// Finds content by its hash. Throws if there is none.
using ContentSource = std::function<content::SharedBundle(const std::string& hash)>;

/// A room as a deterministic state machine: the seats, which every kind needs, around the kind's
/// own simulation. Moves, recovery and replay are all save(), restore() and step().
class Machine {
 public:
  Machine(const Kind& kind, Origin origin);

  /// Throws if this program cannot read the checkpoint. One of release 0.1.0 has no key for the
  /// generator, and gets `spare_key`.
  static Machine restore(ByteSpan checkpoint, const Registry& kinds, const ContentSource& contents,
                         const Random::Key& spare_key = {});
  Bytes save() const;

  /// Runs the next tick. The outcome is valid until the next call.
  TickOutcome& step(std::span<const Input> inputs, const ContentSource& contents);

  /// The next tick that has work even without inputs, or `never`. It may be one that has passed.
  Tick next_due() const;

  /// Leaves out the ticks up to `tick`, which have no inputs, but none from next_due() on.
  void skip_to(Tick tick);

  /// Leaves out even ticks that have work, which the next tick then finds overdue. No journal
  /// repeats this, so the room's history must start anew afterwards.
  void jump_to(Tick tick) { tick_ = std::max(tick_, tick); }

  /// Sends every player away, with the last tick's settlement if it had one. The room is over.
  std::vector<Consequence> remove_all_players(RoomId room, const std::string& reason);

  const Kind& kind() const { return *kind_; }
  const Origin& origin() const { return origin_; }
  Tick tick() const { return tick_; }
  const boost::container::flat_map<ObjectId, Seat>& seats() const { return seats_; }
  const Seat* seat_of(ObjectId player) const;
  bool is_locked() const { return is_locked_; }
  bool has_pending_transfers() const { return !pending_transfers_.empty(); }
  Simulation& simulation() { return *simulation_; }

  /// A large one that is fixed is encoded only once for each content.
  SharedScene scene();

  /// False if it was restored from what another version of the rules wrote.
  bool has_same_rules() const { return has_same_rules_; }

 private:
  /// A leave that waits until the player is out of combat, or until the deadline, and until its
  /// transfers are answered.
  struct DelayedLeave {
    Remove why;
    Tick deadline = 0;
    bool is_kick = false;  ///< The rules asked for it, so a new login does not call it off.
  };

  Machine(const Kind& kind, Origin origin, std::unique_ptr<Simulation> simulation);

  void clear_outcome();
  void switch_content(content::SharedBundle content);
  void apply_all(std::span<const Input> inputs);
  void apply(const Input& input);
  std::size_t place_of(ObjectId player) const;
  Seat* find_seat(ObjectId player);
  Seat& add_seat(ObjectId player);
  void attach(ObjectId player, const Attach& attach);
  void enter(ObjectId player, const Attach& attach);
  void detach(Seat& seat, std::uint32_t grace_ms);
  bool take(ObjectId player, Seat& seat, std::int64_t login, InputNumber number);
  void play(ObjectId player, const GameInput& play);
  void handle_message(ObjectId player, InputNumber number, wire::Message::Reader in);
  void handle_inbox(const InboxItem& item);
  void set_connected(ObjectId player, Seat& seat, bool is_connected);
  Departure leave(ObjectId player, const Seat& seat, Remove why);
  void remove(ObjectId player, Remove why, bool is_kick = false);
  void ask_to_leave(ObjectId player, const Seat& seat, const Remove& why);
  void finish_delayed_leaves();
  Tick longest_leave_delay() const;
  void expire_seats();
  void set_locked(bool is_locked);

  // These are in machine_requests.cpp.
  void pay(ObjectId player, Amounts items);
  void take_requests();
  void take_effects();
  bool awaits_transfer(const Seat& seat) const;

  const Kind* kind_;
  Origin origin_;
  std::unique_ptr<Simulation> simulation_;
  Tick tick_ = 0;
  boost::container::flat_map<ObjectId, Seat> seats_;
  boost::container::flat_map<ObjectId, DelayedLeave> delayed_leaves_;  ///< Each has a seat.
  bool is_locked_ = false;
  std::int64_t last_transfer_ = 0;
  std::map<std::int64_t, std::vector<std::string>> pending_transfers_;  ///< Their accounts, by id.
  std::optional<Effects::Settlement> delayed_settlement_;  ///< Until those are answered.

  // None of these is saved: they change no state.
  std::vector<ObjectId> seated_;  ///< The keys of `seats_`, which are quicker to search alone.
  Tick next_expiry_ = 0;
  std::int64_t payments_ = 0;
  bool has_same_rules_ = true;
  TickOutcome outcome_;
  SharedScene large_scene_;
};

}  // namespace troupe::room
