#include <unordered_map>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/sql/journal_writer.hpp"

namespace troupe::actors {
namespace {

// A room that has taken this many items at once may have more that the reader has held back, so the
// reader is told to look again.
constexpr std::size_t many_items = 100;

/// Stores what the node's rooms do. It commits every `commit_interval`, and at once for a record
/// that somebody waits for. It sends each room the receipts of its records.
class Journal final : public DatabaseActor<Journal, JournalActor> {
 public:
  using DatabaseActor::DatabaseActor;

  /// Every tick of every room is reported. Most reports can wait for the periodic commit.
  static bool can_wait(const caf::type_erased_tuple& message) {
    if (message.match_elements<StoreRecord>())
      return !message.get_as<StoreRecord>(0).record.is_urgent();
    return message.match_elements<StoreProgress>() || message.match_elements<ViewChanged>();
  }

  void start() {
    update(placement_);
    work_soon();
  }

  void on(StoreRecord& message) {
    const RoomId room = message.record.progress.room;
    if (message.owner != view()->self.id) return;
    if (message.room) rooms_[room] = std::move(message.room);
    // A room whose record was rejected goes on for a moment before it hears of that.
    if (!rooms_.contains(room)) return;
    if (message.record.is_urgent() && status_.can_store) work_soon();
    writer_.backlog().add(std::move(message.record));
  }

  void on(const StoreProgress& progress) {
    if (progress.owner != view()->self.id) return;
    for (const store::RoomProgress& room : progress.rooms) writer_.backlog().advance(room);
  }

  void on(RoomStuck stuck) {
    stuck_room_ = stuck.room;
    writer_.backlog().add({.progress = {stuck.room, writer_.backlog().last_tick(stuck.room)},
                           .ending = store::CloseRequest{"its code did not return"}});
    next_periodic_ = Clock::now();
    work_soon();
  }

  void on(ViewChanged& change) {
    if (set_view(std::move(change.view))) {
      writer_ = {view()->self.id, settings().store_backlog_bytes};
      rooms_.clear();
      note_loads({});
    }
    update(placement_);
  }

  void on(Alarm) {
    const bool is_periodic = Clock::now() >= next_periodic_;
    if (is_periodic) {
      next_periodic_ = Clock::now() + store::commit_interval;
      writer_.store_everything_soon(Clock::now());
    }
    const store::AttemptResult outcome = writer_.has_work() ? write() : store::AttemptResult::done;
    if (is_periodic) report_status();
    if (is_periodic && status_.can_store)
      ask_for_checkpoints(writer_.backlog().rooms_with_gaps(), {});
    if (status_.can_store) ask_for_interim_checkpoints();
    const bool must_back_off =
        outcome == store::AttemptResult::unavailable || outcome == store::AttemptResult::fenced;
    if (writer_.has_work() && !must_back_off) work_soon();
    work_at(std::max(next_periodic_, Clock::now() + std::chrono::milliseconds(1)));
  }

 private:
  store::AttemptResult write() {
    const auto began = Clock::now();
    auto [outcome, receipts, nodes_to_notify, progress] =
        writer_.write(connection(), policy_with(placement_));
    note(outcome);
    status_.has_stored_a_room |= outcome == store::AttemptResult::done && !receipts.empty();
    for (store::CommitReceipt& receipt : receipts) {
      if (receipt.taken >= many_items) nodes_to_notify.insert(view()->self.id);
      pass_on(std::move(receipt));
    }
    notify(nodes_to_notify);
    if (progress) note_loads(std::move(*progress));

    // Waiting for another client's lock is not this node's fault, so it is no reason to give up
    // rooms.
    if (outcome == store::AttemptResult::done) last_stored_ = Clock::now();
    if (outcome != store::AttemptResult::fenced && outcome != store::AttemptResult::rejected)
      status_.can_store = outcome != store::AttemptResult::unavailable;
    const bool is_up = status_.can_store && outcome != store::AttemptResult::fenced &&
                       Clock::now() - last_stored_ < settings().timing.reservation();
    Metrics& metrics = node().metrics;
    metrics.is_store_up.Set(is_up ? 1 : 0);
    metrics.commit_time.Observe(in_seconds(Clock::now() - began));
    metrics.store_queue.Set(static_cast<double>(writer_.backlog().bytes()));
    return outcome;
  }

  void pass_on(store::CommitReceipt receipt) {
    const bool has_ended = receipt.ending == store::CommitReceipt::Ending::done;
    if (has_ended && receipt.room == stuck_room_) {
      stuck_room_ = 0;
      node().on_stuck_room_stored();
    }
    const auto room = rooms_.find(receipt.room);
    if (room == rooms_.end()) return;
    tell(room->second, RecordStored{std::move(receipt)});
    if (has_ended) rooms_.erase(room);
  }

  void note_loads(std::vector<store::RoomProgress> rooms) {
    status_.rooms = std::ssize(rooms);
    status_.seats = status_.load = 0;
    for (const store::RoomProgress& room : rooms) {
      status_.seats += room.seats;
      status_.load += room.load;
    }
    tell(node().shard, RoomLoads{std::move(rooms)});
  }

  void report_status() {
    tell(node().lease, status_);
    status_.has_stored_a_room = false;
  }

  /// A reward, like any request of a room, is stored only together with a later checkpoint.
  void ask_for_interim_checkpoints() {
    const auto [rooms, next] = writer_.backlog().take_save_requests(Clock::now());
    ask_for_checkpoints(rooms, {.is_interim = true});
    if (next < next_periodic_) work_at(next);
  }

  void ask_for_checkpoints(const std::vector<RoomId>& rooms, WriteCheckpoint request) const {
    for (const RoomId id : rooms) {
      if (const auto room = rooms_.find(id); room != rooms_.end()) tell(room->second, request);
    }
  }

  store::JournalWriter writer_{view()->self.id, settings().store_backlog_bytes};
  store::Placement placement_;
  std::unordered_map<RoomId, RoomActor> rooms_;  ///< From a room's first record to its last.
  RoomId stuck_room_ = 0;
  JournalStatus status_;
  Clock::time_point last_stored_ = Clock::now();
  Clock::time_point next_periodic_;
};

}  // namespace

JournalActor spawn_journal(Loop& loop, const Context& node, SharedConnection connection,
                           SharedClusterView view) {
  return spawn_on<Journal>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
