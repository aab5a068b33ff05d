#include "actors/room/arrival_gate.hpp"
#include "actors/room/attached_sessions.hpp"
#include "actors/room/load_meter.hpp"
#include "actors/room/room_inbox.hpp"
#include "actors/room/room_log.hpp"
#include "actors/room/schedule.hpp"
#include "actors/room/upkeep.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "room/journal.hpp"
#include "store/reload.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

// Consequences are never dropped, so a room waits while its unstored ones weigh more than this.
constexpr std::size_t most_unstored_weight = 100'000;

/// Feeds a room's machine its inputs and its ticks, and passes on what comes out.
class Room final : public LoopActor<Room, RoomActor> {
 public:
  Room(caf::actor_config& config, Loop& loop, const Context& node, RoomReady ready)
      : LoopActor(config, loop, node),
        id_(ready.row.id),
        epoch_(ready.row.epoch),
        rewound_epoch_(ready.row.rewound_epoch),
        owner_(ready.row.owner),
        has_crashes_(ready.row.crashes > 0),
        machine_(std::move(ready.machine)),
        inputs_(std::move(ready.first_inputs)),
        first_record_(std::make_unique<store::RoomRecord>(std::move(ready.first_record))),
        offered_content_(std::move(ready.new_content)),
        inbox_(ready.is_under_suspicion),
        sessions_(id_, epoch_),
        log_(id_, ready.row.name, node.metrics),
        schedule_(loop.ticker()) {
    if (machine_) upkeep_.emplace(node.settings, *machine_, ready.row);
  }

  void start() {
    if (first_record_->ends_in<store::CloseRequest>()) node().metrics.room_failures.Increment();
    persist(std::move(*std::exchange(first_record_, nullptr)), handle());
    if (!machine_) return;
    if (has_crashes_) node().metrics.takeovers.Increment();
    // A restored room lets its sessions attach before its first tick.
    schedule_.start(tick_length(), machine_->tick(),
                    Ticker::phase_length * (machine_->tick() > 0 ? 1 : 0));
    book();
  }

  void on(SubmitInput& submit) {
    // A play or a line carries its login and number, by which the machine knows a stale one.
    const bool is_leaving = std::holds_alternative<room::Remove>(submit.input.what);
    if (is_leaving && sessions_.find(submit.input.player, submit.attach_id) == nullptr) return;
    if (arrival_gate_.holds_back(submit.attach_id.serial, submit.input)) return;
    add_input(std::move(submit.input));
  }

  void on(InputBatch& plays) {
    for (InputBatch::Entry& entry : plays.entries) {
      inputs_.emplace_back().player = entry.player;
      inputs_.back().what = std::move(entry.play);
      if (arrival_gate_.holds_back(entry.attach_serial, inputs_.back())) inputs_.pop_back();
    }
    want_tick();
  }

  void on(const ResyncRequest& request) {
    room::Recipient* viewer = sessions_.find(request.player, request.attach_id);
    if (viewer == nullptr) return;
    viewer->wants_snapshot = true;
    want_tick();
  }

  void on(RouteToRoom& route) {
    const auto* attach = std::get_if<room::Attach>(&route.input.what);
    const bool counts = attach != nullptr
                            ? sessions_.attach(route, attach->connection, attach->login)
                            : sessions_.detach(route.input.player, route.attach_id);
    if (!counts) return;
    if (attach != nullptr) arrival_gate_.note_attach(route);
    add_input(std::move(route.input));
  }

  void on(TickDue) {
    if (schedule_.is_halted()) return;
    // The call may be the one that new content has booked.
    if (offered_content_) schedule_.want_tick();
    const std::optional<Tick> tick = schedule_.tick_to_run();
    if (!tick) return record(schedule_.idle_tick(), &Room::pass_time);
    const auto started = Clock::now();
    const double seconds = static_cast<double>(*tick - machine_->tick()) * tick_length().seconds();
    meter_.measure(seconds, [&] { record(*tick, &Room::step); });
    node().metrics.ticks.Increment();
    node().metrics.tick_time.Observe(in_seconds(Clock::now() - started));
  }

  void on(const RecordStored& stored) {
    const store::CommitReceipt& receipt = stored.receipt;
    unstored_ -= receipt.weight;
    inbox_.note(receipt);
    std::map<ObjectId, const room::Profile*> latest;
    for (const store::CommitReceipt::ProfileUpdate& paid : receipt.profile_updates) {
      // A settlement's reward is announced with the settlement, once the seat is gone.
      if (machine_->seat_of(paid.player) == nullptr) continue;
      if (!paid.items.empty()) sessions_.send_reward(paid, *machine_->origin().content);
      latest[paid.player] = &paid.profile;
    }
    for (const auto& [player, profile] : latest) add_input({player, profile->account_state()});
    for (const room::PlayerVisit& guest : receipt.unseated)
      remove(guest.player, guest.visit, {reason::seat_lost});
    for (room::Input& input : arrival_gate_.release(receipt)) add_input(std::move(input));
    for (const room::PlayerVisit& guest : receipt.departed) sessions_.unseat_departed(guest);
    if (receipt.ending == store::CommitReceipt::Ending::refused) is_frozen_ = false;
    if (receipt.ending == store::CommitReceipt::Ending::done) return end(receipt.new_owner);
    if (inbox_.has_items_to_take()) want_tick();
    if (!schedule_.is_halted() || must_halt()) return;
    if (offered_content_) schedule_.want_tick();
    schedule_.resume();
    book();
  }

  /// An item stays in the database until the tick that takes it is stored.
  void on(DeliverItems& message) {
    if (message.items.epoch != epoch_ || !machine_) return;
    inbox_.add(std::move(message.items.entries));
    if (inbox_.has_items_to_take()) want_tick();
  }

  // All of a node's rooms get this at once, so an idle one waits until its loop has time.
  void on(UseContent& offer) {
    if (!machine_) return;
    const bool is_new = offer.content->hash != machine_->origin().content->hash;
    offered_content_ = is_new ? std::move(offer.content) : nullptr;
    if (is_new && schedule_.is_idle()) schedule_.book_spare_time(handle());
  }

  void on(MoveRoom request) { hand_over({request.to}); }

  /// The order stays in the room's inbox until the tick that applies it is stored.
  void on(const RunCommand& message) {
    using Kind = store::Command::Kind;
    const store::Command& command = message.command;
    if (command.epoch != epoch_ || !machine_) return;
    if (command.kind == Kind::move_room && command.number != owner_)
      return hand_over({command.number, command.id});
    if (command.kind == Kind::close_room) is_closing_ = true;
    if (command.kind == Kind::remove_player)
      remove(command.player, command.number, {command.reason, command.destination});
    if (command.kind == Kind::refresh_player) refresh(command.player);
    commands_.push_back(command.id);
    want_tick();
  }

  // It takes no tick, since a room that has too much unstored runs none.
  void on(WriteCheckpoint request) {
    if (is_frozen_) return;
    if (request.is_interim) return record(machine_->tick(), &Room::save_for_commit);
    upkeep_->want_checkpoint();
    record(schedule_.idle_tick(), &Room::pass_time);
  }

  void on(AbandonRoom) { end(0); }

 private:
  TickLength tick_length() const { return machine_->origin().tick_length(); }
  bool must_halt() const { return is_frozen_ || unstored_ > most_unstored_weight; }
  void book() { schedule_.book(handle(), schedule_.is_idle() ? upkeep_->next_due() : never); }

  void want_tick() {
    if (schedule_.want_tick()) book();
  }

  void add_input(room::Input input) {
    inputs_.push_back(std::move(input));
    want_tick();
  }

  // Freezing right after a tick hides most of the move in the wait for the next. A slow or idle
  // room would make a drain wait too long for that.
  void hand_over(store::MoveRequest handover) {
    constexpr int slow_tick_ms = 100;
    // A later order comes again, to the next owner.
    if (is_frozen_ || (handover_ && handover_->command != 0)) return;
    handover_ = handover;
    const bool is_slow = tick_length().ms > slow_tick_ms || schedule_.is_idle();
    if (is_slow && inputs_.empty()) record(schedule_.idle_tick(), &Room::pass_time);
  }

  void remove(ObjectId player, std::int64_t visit, room::Remove why) {
    const room::Seat* seat = machine_->seat_of(player);
    if (seat != nullptr && seat->visit == visit) add_input({player, std::move(why)});
  }

  // A profile that came with the order could be older than one that a receipt has brought.
  void refresh(ObjectId player) {
    if (const room::Seat* seat = machine_->seat_of(player)) to_refresh_.insert(seat->account);
  }

  /// Stores what `work` does to the room. If the kind's code throws, the room closes, and its
  /// journal keeps the inputs that led there.
  void record(Tick tick, void (Room::*work)(store::RoomRecord&)) {
    store::RoomRecord record{.progress = {id_, tick}, .epoch = epoch_};
    try {
      const StuckRooms::Running running(watch_, id_);
      (this->*work)(record);
      schedule_.reached(tick, machine_->next_due());
      record.progress.load = meter_.load();
      record.progress.seats = machine_->seats().size();
      if (schedule_.is_idle())
        record.progress.idle = {Clock::now(), tick_length(), schedule_.due()};
    } catch (const std::exception& error) {
      spdlog::error("room {} has failed at tick {}: {}", id_, tick, error.what());
      node().metrics.room_failures.Increment();
      record.ending =
          store::CloseRequest{fmt::format("tick {}: {}", tick, error.what()), inbox_.unsaved()};
    }
    persist(std::move(record));
    if (inbox_.has_items_to_take()) schedule_.want_tick();
    book();
  }

  void skip_to(Tick tick) {
    machine_->skip_to(tick);
    upkeep_->note_time();
  }

  void pass_time(store::RoomRecord& record) {
    skip_to(record.progress.tick);
    conclude(record);
  }

  void save_for_commit(store::RoomRecord& record) {
    record.checkpoints.push_back(upkeep_->interim_checkpoint());
    record.has_requested_checkpoint = true;
  }

  void step(store::RoomRecord& record) {
    const Tick tick = record.progress.tick;
    schedule_.begin_tick();
    skip_to(tick - 1);
    if (offered_content_) inputs_.push_back({{}, room::SwitchContent{offered_content_->hash}});
    const std::size_t items = inbox_.offer(inputs_);
    if (!inputs_.empty()) record.journal = room::encode_tick(tick, inputs_);
    // If the tick fails, its mail stays in the inbox, and so goes back to its senders.
    room::TickOutcome& outcome =
        machine_->step(inputs_, [this](const std::string&) { return offered_content_; });
    inbox_.take(std::span(inputs_).last(items).first(items - outcome.effects.postponed_items),
                record, node().metrics);
    upkeep_->note_time();
    upkeep_->note_tick(!inputs_.empty() || tick >= schedule_.due());
    // A rush of joins must not leave the room holding the space for one.
    if (inputs_.capacity() > 4 * (inputs_.size() + 4)) inputs_ = std::vector<room::Input>();
    inputs_.clear();
    if (offered_content_) note_content(outcome, record);
    if (outcome.lock_changed) record.locked = machine_->is_locked();
    if (!record.taken.empty()) upkeep_->note_items();
    record.commands = std::exchange(commands_, {});
    record.accounts_to_refresh = std::exchange(to_refresh_, {});
    record.unread_mail = std::move(outcome.effects.refused_mail);
    record.accounts_with_replaced_data = std::move(outcome.accounts_with_replaced_data);

    node().metrics.inputs.Increment(static_cast<double>(outcome.accepted_inputs.size()));
    for (const auto& refusal : outcome.effects.refusals)
      node().metrics.count_refusal(refusal.reason);
    record.consequences = std::move(outcome.consequences);
    const room::Kind& kind = machine_->kind();
    arrival_gate_.note_tick(record.consequences);
    sessions_.hold_departed(record.consequences);
    sessions_.send_tick(*machine_, outcome, [this] { return seated(); });
    write_log(outcome);
    if (outcome.effects.settlement) return close(record, outcome, reason::finished);
    if (is_closing_ && !kind.is_service) return close(record, outcome, reason::room_closed);
    conclude(record);
  }

  void note_content(const room::TickOutcome& outcome, store::RoomRecord& record) {
    const content::SharedBundle offered = std::exchange(offered_content_, nullptr);
    if (outcome.content_switched) {
      record.settings = store::settings_of(machine_->origin());
      return upkeep_->want_checkpoint();
    }
    record.declined_content = offered->hash;
    if (outcome.content_refusal.empty()) return;
    record.content_refusal = store::quote_refusal(outcome.content_refusal);
    log_.write({"it keeps its old content: " + outcome.content_refusal, true});
  }

  Attached seated() {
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

  /// A service that an operator closes only goes to sleep, if it can.
  std::optional<store::Ending> retirement() {
    if (!machine_->kind().is_service) return store::RetireRequest{};
    is_closing_ = false;
    return upkeep_->plan_sleep(machine_->simulation().is_blank());
  }

  void conclude(store::RoomRecord& record) {
    if (handover_) {
      record.ending = *std::exchange(handover_, std::nullopt);
    } else if ((upkeep_->take_retirement() || (is_closing_ && machine_->kind().is_service)) &&
               inbox_.is_empty()) {
      record.ending = retirement();
    }
    if (record.ending || upkeep_->is_checkpoint_due()) {
      record.has_run_stably = std::exchange(has_crashes_, false);
      record.checkpoints.push_back(upkeep_->take_checkpoint());
    }
    if (!upkeep_->take_release()) return;
    machine_->simulation().release_memory();
    sessions_.release_memory();
    inputs_.shrink_to_fit();
    meter_ = {};
  }

  /// `outcome` is the machine's own, so it then has what the rules did as their players left.
  void close(store::RoomRecord& record, const room::TickOutcome& outcome, const char* why) {
    auto departures = machine_->remove_all_players(id_, why);
    sessions_.hold_departed(departures);
    sessions_.send_last_messages(*machine_, outcome);
    write_log(outcome);
    std::ranges::move(departures, std::back_inserter(record.consequences));
    record.ending = store::CloseRequest{};
  }

  /// The first record carries the room's handle.
  void persist(store::RoomRecord record, RoomActor self = {}) {
    if (!self && record.is_only_progress()) {
      return loop().progress().add(node().journal, owner_, record.progress);
    }
    if (machine_) record.address = machine_->origin().address;
    unstored_ += record.weight();
    inbox_.note(record);
    is_frozen_ = record.ending.has_value();
    if (must_halt()) schedule_.halt();
    tell(node().journal, StoreRecord{owner_, std::move(record), std::move(self)});
  }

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
  bool has_crashes_;
  bool is_frozen_ = false;  ///< Until the store answers an ending.
  bool is_closing_ = false;
  std::optional<store::MoveRequest> handover_;
  std::vector<store::CommandId> commands_;  ///< Those that the next tick applies.
  std::set<std::string> to_refresh_;        ///< The accounts that those orders name.

  std::shared_ptr<room::Machine> machine_;  ///< Null if its first record ends it.
  std::vector<room::Input> inputs_;         ///< For the next tick. Each session bounds its own.
  std::unique_ptr<store::RoomRecord> first_record_;
  content::SharedBundle offered_content_;
  RoomInbox inbox_;
  AttachedSessions sessions_;
  ArrivalGate arrival_gate_;
  RoomLog log_;

  Schedule schedule_;
  std::optional<Upkeep> upkeep_;  ///< If there is a machine.
  std::size_t unstored_ = 0;
  LoadMeter meter_;
  StuckRooms::Thread& watch_ = node().stuck_rooms->of(loop());
};

}  // namespace

RoomActor spawn_room(Loop& loop, const Context& node, RoomReady ready) {
  return spawn_on<Room>(loop, node, std::move(ready));
}

}  // namespace troupe::actors
