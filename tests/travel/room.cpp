#include "travel/room.hpp"

#include "room/history.hpp"
#include "travel/cluster.hpp"
#include "troupe/reason.hpp"

namespace troupe::simulation {
namespace {

room::Machine load(Cluster& cluster, const store::Room& row) {
  const Database::History& history = cluster.database.histories[row.id];
  if (!history.checkpoint.empty()) {
    return room::recover(history.checkpoint, history.journal, row.tick, cluster.kinds,
                         cluster.content);
  }
  const content::Blueprint& blueprint = cluster.content->blueprints.at(row.blueprint);
  return {*cluster.kinds.find(row.kind),
          {cluster.content, &blueprint, blueprint.tick_ms, row.seed}};
}

}  // namespace

Room::Room(Cluster& cluster, Node& node, const store::Room& row)
    : id(row.id),
      epoch(row.epoch),
      cluster_(cluster),
      node_(node),
      machine_(load(cluster, row)),
      rewound_epoch_(row.rewound_epoch),
      sessions_(id, epoch, *this),
      has_crashes_(row.crashes > 0) {
  store::RoomRecord record{.progress = {id, machine_.tick()},
                           .epoch = epoch,
                           .opened_with_state_version = 1,
                           .is_rewound = machine_.tick() < row.tick};
  record.locked = machine_.is_locked();
  if (record.is_rewound) {
    cluster_.count("rewind");
    rewound_epoch_ = epoch;
  }
  cluster_.trace("room {} ({}) opens on node {} in epoch {} at tick {} of {}", id, row.name,
                 node.id, epoch, machine_.tick(), row.tick);
  if (!row.has_run() || !machine_.has_same_rules()) {
    record.checkpoints.push_back({machine_.tick(), row.content, machine_.save(), 0, true});
  }
  if (row.has_run()) reconcile(record);
  unstored_.assign(record.consequences.begin(), record.consequences.end());
  node_.persist(std::move(record));

  cluster_.scheduler.every(Span(machine_.origin().tick_ms), [this] {
    if (has_ended || !node_.is_running) return false;
    if (!is_frozen_) tick();
    return true;
  });
}

// The database says who is in the room.
void Room::reconcile(store::RoomRecord& first_record) {
  inputs_.push_back({{}, room::Restart{Cluster::grace_ms}});
  std::set<ObjectId> present;
  for (const auto& [name, account] : cluster_.database.rows.accounts) {
    if (account.room != id || !account.has_entered) continue;
    const room::Seat* seat = machine_.seat_of(account.player);
    if (seat != nullptr && seat->account == name && seat->visit == account.visit) {
      present.insert(account.player);
    } else {
      cluster_.count("lost arrival");
      first_record.consequences.emplace_back(
          room::LostArrival{{account.player, name, account.visit}});
    }
  }
  for (const auto& [player, seat] : machine_.seats()) {
    if (!present.contains(player)) inputs_.push_back({player, room::Remove{reason::seat_lost}});
  }
}

void Room::on(const actors::RouteToRoom& route) {
  if (has_ended) return;
  const auto* attach = std::get_if<room::Attach>(&route.input.what);
  const bool counts = attach != nullptr ? sessions_.attach(route, attach->connection, attach->login)
                                        : sessions_.detach(route.input.player, route.attach_id);
  if (!counts) return;
  if (attach != nullptr) arrival_gate_.note_attach(route);
  inputs_.push_back(route.input);
}

void Room::on(const actors::SubmitInput& submit) {
  const bool is_leaving = std::holds_alternative<room::Remove>(submit.input.what);
  if (is_leaving && sessions_.find(submit.input.player, submit.attach_id) == nullptr) return;
  room::Input input = submit.input;
  if (!arrival_gate_.holds_back(submit.attach_id.serial, input))
    inputs_.push_back(std::move(input));
}

void Room::on(const store::CommitReceipt& receipt) {
  for (std::size_t i = 0; i < receipt.weight; ++i, unstored_.pop_front()) {
    if (const auto* arrival = std::get_if<room::Arrival>(&unstored_.at(0))) {
      unconfirmed_.erase(unconfirmed_.find({arrival->who.account, arrival->who.visit}));
    }
  }
  for (const room::PlayerVisit& who : receipt.unseated) {
    cluster_.count("arrival after the seat was given up");
    const room::Seat* seat = machine_.seat_of(who.player);
    if (seat == nullptr || seat->visit != who.visit) continue;
    inputs_.push_back({who.player, room::Remove{reason::seat_lost}});
  }
  for (room::Input& input : arrival_gate_.release(receipt)) {
    cluster_.count("input that waited for its arrival");
    inputs_.push_back(std::move(input));
  }
  for (const room::PlayerVisit& who : receipt.departed) sessions_.unseat_departed(who);
  if (receipt.ending == store::CommitReceipt::Ending::refused) is_frozen_ = false;
  if (receipt.ending != store::CommitReceipt::Ending::done) return;
  cluster_.trace("room {} ends on node {}; its new owner is {}", id, node_.id, receipt.new_owner);
  has_ended = true;
  sessions_.unseat_all(receipt.new_owner);
}

void Room::on(const store::Command& command) {
  if (!seen_commands_.insert(command.id).second) return;
  commands_.push_back(command.id);
  const room::Seat* seat = machine_.seat_of(command.player);
  if (seat == nullptr || seat->visit != command.number) return;
  inputs_.push_back({command.player, room::Remove{command.reason, command.destination}});
}

void Room::tick() {
  store::RoomRecord record{.progress = {id, machine_.tick() + 1}, .epoch = epoch};
  step(record);
  for (const room::Consequence& consequence : record.consequences) {
    unstored_.push_back(consequence);
    if (const auto* arrival = std::get_if<room::Arrival>(&consequence)) {
      cluster_.trace("{} enters room {} in visit {}", arrival->who.account, id, arrival->who.visit);
      unconfirmed_.emplace(arrival->who.account, arrival->who.visit);
    } else if (const auto* departure = std::get_if<room::Departure>(&consequence)) {
      cluster_.trace("{} leaves room {} in visit {}: {}", departure->who.account, id,
                     departure->who.visit, departure->why.reason);
      if (departure->why.reason == reason::room_locked) cluster_.count("join that met a lock");
    } else if (std::holds_alternative<room::DepartureDelay>(consequence)) {
      cluster_.count("join that combat delayed");
    }
  }
  check_seats();
  is_frozen_ = record.ending.has_value();
  if (record.is_urgent()) cluster_.after_step(node_);
  node_.persist(std::move(record));
}

void Room::step(store::RoomRecord& record) {
  if (!inputs_.empty()) record.journal = room::encode_tick(record.progress.tick, inputs_);
  room::TickOutcome& outcome = machine_.step(std::exchange(inputs_, {}), {});
  for (const room::TickOutcome::AcceptedInput& taken : outcome.accepted_inputs) {
    cluster_.trace("room {} takes input {} of player {} in tick {}", id, taken.number,
                   serial_of(taken.player), machine_.tick());
  }
  record.commands = std::exchange(commands_, {});
  if (outcome.lock_changed) record.locked = machine_.is_locked();
  record.consequences = std::move(outcome.consequences);
  arrival_gate_.note_tick(record.consequences);
  sessions_.hold_departed(record.consequences);
  sessions_.send_tick(machine_, outcome, [this] {
    return actors::Attached{
        .epoch = epoch, .node = std::to_string(node_.id), .rewound_epoch = rewound_epoch_};
  });
  if (!outcome.effects.settlement && !must_close) return conclude(record);

  auto departures =
      machine_.remove_all_players(id, must_close ? reason::room_closed : reason::finished);
  sessions_.hold_departed(departures);
  std::ranges::move(departures, std::back_inserter(record.consequences));
  record.ending = store::CloseRequest{};
}

void Room::conclude(store::RoomRecord& record) {
  Scheduler& scheduler = cluster_.scheduler;
  if (std::exchange(must_move, false)) {
    record.ending = store::MoveRequest{};
  } else if (machine_.seats().empty() && scheduler.one_in(10)) {
    record.ending = store::RetireRequest{};
  } else if (!scheduler.one_in(20)) {
    return;
  }
  record.has_run_stably = std::exchange(has_crashes_, false);
  record.checkpoints.push_back({machine_.tick(), cluster_.content->hash, machine_.save()});
}

// An account's row names one room, so this keeps its avatar in one. A room may show an arrival
// that is too late only until it has the database's answer. A dead node's rooms count for nothing.
void Room::check_seats() {
  if (!cluster_.database.is_alive(node_.id)) return;
  for (const auto& [player, seat] : machine_.seats()) {
    if (unconfirmed_.contains({seat.account, seat.visit})) continue;
    const store::Account& account = cluster_.database.rows.accounts.at(seat.account);
    require(account.room == id && account.visit == seat.visit && account.has_entered,
            "room {} has {} in visit {}, but the account is in room {} in visit {}", id,
            seat.account, seat.visit, account.room, account.visit);
    for (const Client& client : cluster_.clients) {
      if (client.account != seat.account) continue;
      client.check_counted(seat, tally_of(machine_, player), rewound_epoch_);
    }
  }
}

void Room::send(const actors::AttachedSessions::Sender& /*to*/,
                actors::AttachedSessions::Notice notice) {
  if (const auto* detached = std::get_if<actors::Detached>(&notice))
    return node_.send_detached(*detached);
  std::visit(
      [this](const auto& message) {
        node_.to_session(message.attach_id, [=](Session& session) { session.receive(message); });
      },
      notice);
}

void Room::send(room::Frames frames,
                std::span<const actors::AttachedSessions::Sender* const> /*to*/) {
  const auto shared = std::make_shared<const room::Frames>(std::move(frames));
  for (const room::Delivery& delivery : shared->deliveries) {
    node_.to_session(delivery.attach_id,
                     [=](Session& session) { session.deliver(*shared, delivery); });
  }
}

}  // namespace troupe::simulation
