#include "actors/room/arrival_gate.hpp"
#include "actors/room/attached_sessions.hpp"
#include "actors/room/load_meter.hpp"
#include "actors/room/maintenance.hpp"
#include "actors/room/room_inbox.hpp"
#include "actors/room/room_log.hpp"
#include "actors/room/schedule.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "core/invariant.hpp"
#include "room/journal.hpp"
#include "store/reload.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

// A tick's consequences are never dropped. To bound them, a room halts while those that wait for
// the database weigh more than this. RoomRecord::weight() gives the unit.
constexpr std::size_t max_unstored_weight = 100'000;

/// The actor of one room. It collects inputs, and runs the room's machine when a tick is due. It
/// then sends the tick's frames to the sessions, and its record to the journal actor.
class Room final : public LoopActor<Room, RoomActor> {
 public:
  Room(caf::actor_config& config, Loop& loop, const Context& node, RoomReady ready)
      : LoopActor(config, loop, node),
        id_(ready.row.id),
        epoch_(ready.row.epoch),
        rewound_epoch_(ready.row.rewound_epoch),
        owner_(ready.row.owner),
        has_crashed_before_(ready.row.crashes > 0),
        machine_(std::move(ready.machine)),
        inputs_(std::move(ready.first_inputs)),
        first_record_(std::make_unique<store::RoomRecord>(std::move(ready.first_record))),
        offered_content_(std::move(ready.new_content)),
        inbox_(ready.is_under_suspicion),
        sessions_(id_, epoch_),
        log_(id_, ready.row.name, node.metrics),
        schedule_(loop.ticker()) {
    if (machine_) maintenance_.emplace(node.settings, *machine_, ready.row);
  }

  void start() {
    if (first_record_->ends_in<store::CloseRequest>()) node().metrics.room_failures.Increment();
    send_record(std::move(*std::exchange(first_record_, nullptr)), handle());
    if (!machine_) return;
    if (has_crashed_before_) node().metrics.takeovers.Increment();
    // A restored room lets its sessions attach before its first tick.
    schedule_.start(tick_length(), machine_->tick(),
                    Ticker::phase_length * (machine_->tick() > 0 ? 1 : 0));
    book_next_tick();
  }

  void on(SubmitInput& submit) {
    // The machine knows a stale game or chat input by its login and sequence number. A request to
    // leave has neither, so it must come from the player's present session.
    const bool is_leaving = std::holds_alternative<room::Remove>(submit.input.what);
    if (is_leaving && sessions_.find(submit.input.player, submit.attach_id) == nullptr) return;
    if (arrival_gate_.holds_back(submit.attach_id.serial, submit.input)) return;
    add_input(std::move(submit.input));
  }

  void on(InputBatch& batch) {
    for (InputBatch::Entry& entry : batch.entries) {
      inputs_.emplace_back().player = entry.player;
      inputs_.back().what = std::move(entry.input);
      if (arrival_gate_.holds_back(entry.attach_serial, inputs_.back())) inputs_.pop_back();
    }
    want_tick();
  }

  void on(const ResyncRequest& request) {
    room::PendingOutput* pending = sessions_.find(request.player, request.attach_id);
    if (pending == nullptr) return;
    pending->wants_snapshot = true;
    want_tick();
  }

  void on(RouteToRoom& route) {
    const auto* attach = std::get_if<room::Attach>(&route.input.what);
    const bool is_current = attach != nullptr
                                ? sessions_.attach(route, attach->connection, attach->login)
                                : sessions_.detach(route.input.player, route.attach_id);
    if (!is_current) return;
    if (attach != nullptr) arrival_gate_.note_attach(route);
    add_input(std::move(route.input));
  }

  void on(TickDue) {
    if (schedule_.is_halted()) return;
    // This message may be the one that on(UseContent) has booked.
    if (offered_content_) schedule_.want_tick();
    const std::optional<Tick> tick = schedule_.tick_to_run();
    if (!tick) return run_and_store(schedule_.idle_tick(), &Room::pass_time);
    const auto started = Clock::now();
    const double seconds = static_cast<double>(*tick - machine_->tick()) * tick_length().seconds();
    load_meter_.measure(seconds, [&] { run_and_store(*tick, &Room::run_tick); });
    node().metrics.ticks.Increment();
    node().metrics.tick_time.Observe(in_seconds(Clock::now() - started));
  }

  void on(const RecordStored& stored) {
    const store::CommitReceipt& receipt = stored.receipt;
    unstored_weight_ -= receipt.weight;
    inbox_.note_receipt(receipt);
    update_profiles(receipt.profile_updates);
    for (const room::PlayerVisit& refused : receipt.unseated)
      remove(refused.player, refused.visit, {reason::seat_lost});
    for (room::Input& input : arrival_gate_.release(receipt)) add_input(std::move(input));
    for (const room::PlayerVisit& visit : receipt.departed) sessions_.unseat_departed(visit);
    if (receipt.ending == store::CommitReceipt::Ending::refused) is_frozen_ = false;
    if (receipt.ending == store::CommitReceipt::Ending::done) return end(receipt.new_owner);
    if (inbox_.has_items_to_take()) want_tick();
    if (!schedule_.is_halted() || must_halt()) return;
    if (offered_content_) schedule_.want_tick();
    schedule_.resume();
    book_next_tick();
  }

  /// An item stays in the database until the tick that takes it is stored. Items for an older epoch
  /// are therefore delivered again.
  void on(DeliverItems& message) {
    if (message.items.epoch != epoch_ || !machine_) return;
    inbox_.add(std::move(message.items.entries));
    if (inbox_.has_items_to_take()) want_tick();
  }

  // All of a node's rooms get this at once, so an idle room waits until its loop has spare time.
  void on(UseContent& offer) {
    if (!machine_) return;
    const bool is_new = offer.content->hash != machine_->origin().content->hash;
    offered_content_ = is_new ? std::move(offer.content) : nullptr;
    if (is_new && schedule_.is_idle()) schedule_.book_spare_time(handle());
  }

  void on(MoveRoom request) { start_move({request.to}); }

  /// A command stays in the database until the tick that applies it is stored.
  void on(const RunCommand& message) {
    using Kind = store::Command::Kind;
    const store::Command& command = message.command;
    if (command.epoch != epoch_ || !machine_) return;
    if (command.kind == Kind::move_room && command.number != owner_)
      return start_move({command.number, command.id});
    if (command.kind == Kind::close_room) is_closing_ = true;
    if (command.kind == Kind::remove_player)
      remove(command.player, command.number, {command.reason, command.destination});
    if (command.kind == Kind::refresh_player) refresh(command.player);
    applied_commands_.push_back(command.id);
    want_tick();
  }

  // This must not wait for a tick, because a halted room runs none.
  void on(WriteCheckpoint request) {
    if (is_frozen_) return;
    if (request.is_interim) return run_and_store(machine_->tick(), &Room::save_for_commit);
    maintenance_->want_checkpoint();
    run_and_store(schedule_.idle_tick(), &Room::pass_time);
  }

  void on(AbandonRoom) { end(0); }

 private:
  TickLength tick_length() const { return machine_->origin().tick_length(); }
  bool must_halt() const { return is_frozen_ || unstored_weight_ > max_unstored_weight; }
  void book_next_tick() {
    schedule_.book(handle(), schedule_.is_idle() ? maintenance_->next_due() : never);
  }

  void want_tick() {
    if (schedule_.want_tick()) book_next_tick();
  }

  void add_input(room::Input input) {
    inputs_.push_back(std::move(input));
    want_tick();
  }

  // A room normally freezes right after its next tick, so that most of the move fits into the wait
  // for the tick after that. A slow or idle room freezes at once, or a drain would take too long.
  void start_move(store::MoveRequest request) {
    constexpr int slow_tick_ms = 100;
    // A command that is ignored here stays in the database, and reaches the room's next owner.
    if (is_frozen_ || (pending_move_ && pending_move_->command != 0)) return;
    pending_move_ = request;
    const bool is_slow = tick_length().ms > slow_tick_ms || schedule_.is_idle();
    if (is_slow && inputs_.empty()) run_and_store(schedule_.idle_tick(), &Room::pass_time);
  }

  void remove(ObjectId player, std::int64_t visit, room::Remove why) {
    const room::Seat* seat = machine_->seat_of(player);
    if (seat != nullptr && seat->visit == visit) add_input({player, std::move(why)});
  }

  // The room asks for the profile with its next commit. If the command brought the profile, that
  // could be older than one that a receipt has already brought.
  void refresh(ObjectId player) {
    if (const room::Seat* seat = machine_->seat_of(player))
      accounts_to_refresh_.insert(seat->account);
  }

  /// Announces stored rewards to their players, and gives the machine their latest balances. Both
  /// take effect in the next tick.
  void update_profiles(const std::vector<store::CommitReceipt::ProfileUpdate>& updates) {
    std::map<ObjectId, const room::Profile*> latest;
    for (const store::CommitReceipt::ProfileUpdate& update : updates) {
      if (!update.items.empty()) sessions_.send_reward(update, *machine_->origin().content);
      if (machine_->seat_of(update.player) != nullptr) latest[update.player] = &update.profile;
    }
    for (const auto& [player, profile] : latest) add_input({player, profile->account_state()});
  }

  /// Runs `work`, which brings the room to `tick`, and sends the record of that to be stored. If
  /// the kind's code throws, the room closes, and its journal keeps the inputs that led there.
  void run_and_store(Tick tick, void (Room::*work)(store::RoomRecord&)) {
    store::RoomRecord record{.progress = {id_, tick}, .epoch = epoch_};
    try {
      const StuckRooms::Running running(watchdog_, id_);
      (this->*work)(record);
      schedule_.reached(tick, machine_->next_due());
      record.progress.load = load_meter_.load();
      record.progress.seats = machine_->seats().size();
      if (schedule_.is_idle())
        record.progress.idle = {Clock::now(), tick_length(), schedule_.due()};
    } catch (const std::exception& error) {
      spdlog::error("room {} has failed at tick {}: {}", id_, tick, error.what());
      node().metrics.room_failures.Increment();
      record.ending =
          store::CloseRequest{fmt::format("tick {}: {}", tick, error.what()), inbox_.suspects()};
    }
    send_record(std::move(record));
    if (inbox_.has_items_to_take()) schedule_.want_tick();
    book_next_tick();
  }

  void skip_to(Tick tick) {
    machine_->skip_to(tick);
    maintenance_->note_time();
  }

  /// Advances an idle room without running a tick.
  void pass_time(store::RoomRecord& record) {
    skip_to(record.progress.tick);
    run_maintenance(record);
  }

  void save_for_commit(store::RoomRecord& record) {
    record.checkpoints.push_back(maintenance_->interim_checkpoint());
    record.has_requested_checkpoint = true;
  }

  void run_tick(store::RoomRecord& record) {
    check_invariant(record.progress.tick > machine_->tick(), "a tick runs only once");
    const Tick tick = record.progress.tick;
    schedule_.begin_tick();
    skip_to(tick - 1);
    if (offered_content_) inputs_.push_back({{}, room::SwitchContent{offered_content_->hash}});
    const std::size_t items = inbox_.offer(inputs_);
    if (!inputs_.empty()) record.journal = room::encode_tick(tick, inputs_);
    // If the tick throws, its items are not taken, so its mail goes back to the senders.
    room::TickOutcome& outcome =
        machine_->step(inputs_, [this](const std::string&) { return offered_content_; });
    const std::size_t postponed = outcome.effects.postponed_items;
    if (postponed > items) throw std::runtime_error("it has postponed more items than it got");
    inbox_.take(std::span(inputs_).last(items).first(items - postponed), record, node().metrics);
    maintenance_->note_time();
    maintenance_->note_tick(!inputs_.empty() || tick >= schedule_.due());
    // After a rush of inputs, the room gives back the memory that they needed.
    if (inputs_.capacity() > 4 * (inputs_.size() + 4)) inputs_ = std::vector<room::Input>();
    inputs_.clear();
    if (offered_content_) record_content_switch(outcome, record);
    if (outcome.lock_changed) record.locked = machine_->is_locked();
    if (!record.taken.empty()) maintenance_->note_inbox_items();
    record.commands = std::exchange(applied_commands_, {});
    record.accounts_to_refresh = std::exchange(accounts_to_refresh_, {});
    record.unread_mail = std::move(outcome.effects.refused_mail);
    record.accounts_with_replaced_data = std::move(outcome.accounts_with_replaced_data);

    node().metrics.inputs.Increment(static_cast<double>(outcome.accepted_inputs.size()));
    for (const auto& refusal : outcome.effects.refusals)
      node().metrics.count_refusal(refusal.reason);
    record.consequences = std::move(outcome.consequences);
    arrival_gate_.note_tick(record.consequences);
    sessions_.hold_departed(record.consequences);
    sessions_.send_tick(*machine_, outcome, [this] { return make_attached(); });
    write_log(outcome);
    if (outcome.effects.settlement) return close(record, outcome, reason::finished);
    if (is_closing_ && !machine_->kind().is_service)
      return close(record, outcome, reason::room_closed);
    run_maintenance(record);
  }

  void record_content_switch(const room::TickOutcome& outcome, store::RoomRecord& record) {
    const content::SharedBundle offered = std::exchange(offered_content_, nullptr);
    if (outcome.content_switched) {
      record.settings = store::settings_of(machine_->origin());
      return maintenance_->want_checkpoint();
    }
    record.declined_content = offered->hash;
    if (outcome.content_refusal.empty()) return;
    record.content_refusal = store::quote_refusal(outcome.content_refusal);
    log_.write({"it keeps its old content: " + outcome.content_refusal, true});
  }

  Attached make_attached() {
    return {.room = handle(),
            .epoch = epoch_,
            .tick = tick_length(),
            .players = static_cast<int>(machine_->seats().size()),
            .node = settings().name,
            .rewound_epoch = rewound_epoch_};
  }

  void write_log(const room::TickOutcome& outcome) {
    for (const room::Effects::LogLine& line : outcome.effects.log) log_.write(line);
    if (const std::size_t dropped = sessions_.take_dropped(); dropped > 0) {
      log_.write({fmt::format("{} messages were dropped: one tick may send a player {} bytes",
                              dropped, AttachedSessions::max_message_bytes_per_tick),
                  true});
    }
  }

  /// A service does not close, even if an operator asks for that. It goes to sleep, if it can.
  std::optional<store::Ending> retirement_request() {
    if (!machine_->kind().is_service) return store::RetireRequest{};
    is_closing_ = false;
    return maintenance_->plan_sleep(machine_->simulation().is_blank());
  }

  /// Adds the ending and the checkpoint that are due, and frees memory if that is due.
  void run_maintenance(store::RoomRecord& record) {
    if (pending_move_) {
      record.ending = *std::exchange(pending_move_, std::nullopt);
    } else if ((maintenance_->take_retirement() || (is_closing_ && machine_->kind().is_service)) &&
               inbox_.is_empty()) {
      record.ending = retirement_request();
    }
    if (record.ending || maintenance_->is_checkpoint_due()) {
      record.has_run_stably = std::exchange(has_crashed_before_, false);
      record.checkpoints.push_back(maintenance_->take_checkpoint());
    }
    if (!maintenance_->take_memory_release()) return;
    machine_->simulation().release_memory();
    sessions_.release_memory();
    inputs_.shrink_to_fit();
    load_meter_ = {};
  }

  /// Sends all players away and ends the room. `outcome` refers to the machine's own outcome, so
  /// after remove_all_players() it holds what the rules did as the players left.
  void close(store::RoomRecord& record, const room::TickOutcome& outcome, const char* why) {
    auto departures = machine_->remove_all_players(id_, why);
    sessions_.hold_departed(departures);
    sessions_.send_last_messages(*machine_, outcome);
    write_log(outcome);
    std::ranges::move(departures, std::back_inserter(record.consequences));
    record.ending = store::CloseRequest{};
  }

  /// Only the room's first record has `self`, which tells the journal actor where to send receipts.
  void send_record(store::RoomRecord record, RoomActor self = {}) {
    if (!self && record.is_only_progress()) {
      return loop().progress().add(node().journal, owner_, record.progress);
    }
    if (machine_) record.address = machine_->origin().address;
    unstored_weight_ += record.weight();
    inbox_.note_record(record);
    is_frozen_ = record.ending.has_value();
    if (must_halt()) schedule_.halt();
    tell(node().journal, StoreRecord{owner_, std::move(record), std::move(self)});
  }

  /// Stops the actor. `moved_to` is the room's new owner, or 0.
  void end(NodeId moved_to) {
    if (moved_to != 0) node().metrics.moves.Increment();
    schedule_.halt();
    tell(node().shard, RoomEnded{owner_, id_});
    sessions_.unseat_all(moved_to);
    quit();
  }

  RoomId id_;
  room::Epoch epoch_;
  room::Epoch rewound_epoch_;
  NodeId owner_;
  bool has_crashed_before_;
  bool is_frozen_ = false;   ///< From sending an ending, such as a move, until its receipt.
  bool is_closing_ = false;  ///< An operator has asked for that.
  std::optional<store::MoveRequest> pending_move_;
  std::vector<store::CommandId> applied_commands_;  ///< The next tick's record completes them.
  std::set<std::string> accounts_to_refresh_;       ///< For the next tick's record.

  std::shared_ptr<room::Machine> machine_;  ///< Null if the room could not be opened.
  std::vector<room::Input> inputs_;         ///< For the next tick. Each session bounds its own.
  std::unique_ptr<store::RoomRecord> first_record_;
  content::SharedBundle offered_content_;  ///< New content, for the next tick.
  RoomInbox inbox_;
  AttachedSessions sessions_;
  ArrivalGate arrival_gate_;
  RoomLog log_;

  Schedule schedule_;
  std::optional<Maintenance> maintenance_;  ///< Set if there is a machine.
  std::size_t unstored_weight_ = 0;
  LoadMeter load_meter_;
  StuckRooms::Thread& watchdog_ = node().stuck_rooms->of(loop());
};

}  // namespace

RoomActor spawn_room(Loop& loop, const Context& node, RoomReady ready) {
  return spawn_on<Room>(loop, node, std::move(ready));
}

}  // namespace troupe::actors
