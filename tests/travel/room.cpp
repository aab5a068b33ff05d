#include "travel/room.hpp"

#include "core/reason.hpp"
#include "room/history.hpp"
#include "travel/cluster.hpp"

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
      audience_(id, epoch, *this),
      has_crashes_(row.crashes > 0) {
  store::Record record{.progress = {id, machine_.tick()},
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
void Room::reconcile(store::Record& first_record) {
  inputs_.push_back({{}, room::Restart{Cluster::grace_ms}});
  std::set<ObjectId> present;
  for (const auto& [name, account] : cluster_.database.rows.accounts) {
    if (account.room != id || !account.has_entered) continue;
    const room::Seat* seat = machine_.seat_of(account.player);
    if (seat != nullptr && seat->account == name && seat->stay == account.stay) {
      present.insert(account.player);
    } else {
      cluster_.count("readmission");
      first_record.consequences.emplace_back(
          room::Readmission{{account.player, name, account.stay}});
    }
  }
  for (const auto& [player, seat] : machine_.seats()) {
    if (!present.contains(player)) inputs_.push_back({player, room::Remove{reason::seat_lost}});
  }
}

void Room::on(const actors::Route& route) {
  if (has_ended) return;
  const auto* attach = std::get_if<room::Attach>(&route.input.what);
  const bool counts = attach != nullptr ? audience_.admit(route, attach->connection, attach->login)
                                        : audience_.release(route.input.player, route.attach_id);
  if (counts) inputs_.push_back(route.input);
}

void Room::on(const actors::Submit& submit) {
  const bool is_leaving = std::holds_alternative<room::Remove>(submit.input.what);
  if (is_leaving && audience_.find(submit.input.player, submit.attach_id) == nullptr) return;
  inputs_.push_back(submit.input);
}

void Room::on(const store::Receipt& receipt) {
  for (std::size_t i = 0; i < receipt.weight; ++i, unstored_.pop_front()) {
    if (const auto* arrival = std::get_if<room::Arrival>(&unstored_.at(0))) {
      unconfirmed_.erase(unconfirmed_.find({arrival->who.account, arrival->who.stay}));
    }
  }
  for (const room::Guest& guest : receipt.unseated) {
    cluster_.count("arrival after the seat was given up");
    const room::Seat* seat = machine_.seat_of(guest.player);
    if (seat == nullptr || seat->stay != guest.stay) continue;
    inputs_.push_back({guest.player, room::Remove{reason::seat_lost}});
  }
  for (const room::Guest& guest : receipt.departed) audience_.unseat_departed(guest);
  if (receipt.ending == store::Receipt::Ending::refused) is_frozen_ = false;
  if (receipt.ending != store::Receipt::Ending::done) return;
  cluster_.trace("room {} ends on node {}; its new owner is {}", id, node_.id, receipt.new_owner);
  has_ended = true;
  audience_.dismiss(receipt.new_owner);
}

void Room::on(const store::Order& order) {
  if (!obeyed_.insert(order.id).second) return;
  orders_.push_back(order.id);
  const room::Seat* seat = machine_.seat_of(order.player);
  if (seat == nullptr || seat->stay != order.number) return;
  inputs_.push_back({order.player, room::Remove{order.reason, order.destination}});
}

void Room::tick() {
  store::Record record{.progress = {id, machine_.tick() + 1}, .epoch = epoch};
  step(record);
  for (const room::Consequence& consequence : record.consequences) {
    unstored_.push_back(consequence);
    if (const auto* arrival = std::get_if<room::Arrival>(&consequence)) {
      cluster_.trace("{} enters room {} in stay {}", arrival->who.account, id, arrival->who.stay);
      unconfirmed_.emplace(arrival->who.account, arrival->who.stay);
    } else if (const auto* departure = std::get_if<room::Departure>(&consequence)) {
      cluster_.trace("{} leaves room {} in stay {}: {}", departure->who.account, id,
                     departure->who.stay, departure->why.reason);
      if (departure->why.reason == reason::room_locked) cluster_.count("join that met a lock");
    } else if (std::holds_alternative<room::Delay>(consequence)) {
      cluster_.count("join that combat delayed");
    }
  }
  check_seats();
  is_frozen_ = record.ending.has_value();
  if (record.is_urgent()) cluster_.after_step(node_);
  node_.persist(std::move(record));
}

void Room::step(store::Record& record) {
  if (!inputs_.empty()) record.journal = room::encode_tick(record.progress.tick, inputs_);
  room::Outcome& outcome = machine_.step(std::exchange(inputs_, {}), {});
  for (const room::Outcome::Taken& taken : outcome.taken) {
    cluster_.trace("room {} takes input {} of player {} in tick {}", id, taken.number,
                   serial_of(taken.player), machine_.tick());
  }
  record.orders = std::exchange(orders_, {});
  if (outcome.lock_changed) record.locked = machine_.is_locked();
  record.consequences = std::move(outcome.consequences);
  audience_.hold_departed(record.consequences);
  audience_.show(machine_, outcome, [this] {
    return actors::Seated{
        .epoch = epoch, .node = std::to_string(node_.id), .rewound_epoch = rewound_epoch_};
  });
  if (!outcome.effects.settlement && !must_close) return conclude(record);

  auto departures = machine_.vacate(id, must_close ? reason::room_closed : reason::finished);
  audience_.hold_departed(departures);
  std::ranges::move(departures, std::back_inserter(record.consequences));
  record.ending = store::Closing{};
}

void Room::conclude(store::Record& record) {
  Scheduler& scheduler = cluster_.scheduler;
  if (std::exchange(must_move, false)) {
    record.ending = store::Handover{};
  } else if (machine_.seats().empty() && scheduler.one_in(10)) {
    record.ending = store::Retirement{};
  } else if (!scheduler.one_in(20)) {
    return;
  }
  record.is_proven = std::exchange(has_crashes_, false);
  record.checkpoints.push_back({machine_.tick(), cluster_.content->hash, machine_.save()});
}

// An account's row names one room, so this keeps its avatar in one. A room may show an arrival
// that is too late only until it has the database's answer. A dead node's rooms count for nothing.
void Room::check_seats() {
  if (!cluster_.database.is_alive(node_.id)) return;
  for (const auto& [player, seat] : machine_.seats()) {
    if (unconfirmed_.contains({seat.account, seat.stay})) continue;
    const store::Account& account = cluster_.database.rows.accounts.at(seat.account);
    require(account.room == id && account.stay == seat.stay && account.has_entered,
            "room {} has {} in stay {}, but the account is in room {} in stay {}", id, seat.account,
            seat.stay, account.room, account.stay);
    for (const Client& client : cluster_.clients) {
      if (client.account != seat.account) continue;
      client.check_counted(seat, tally_of(machine_, player), rewound_epoch_);
    }
  }
}

void Room::send(const actors::Audience::Sender& /*to*/, actors::Audience::Notice notice) {
  if (const auto* unseated = std::get_if<actors::Unseated>(&notice)) return node_.unseat(*unseated);
  std::visit(
      [this](const auto& message) {
        node_.to_session(message.attach_id, [=](Session& session) { session.hear(message); });
      },
      notice);
}

void Room::send(room::Frames frames, std::span<const actors::Audience::Sender* const> /*to*/) {
  const auto shared = std::make_shared<const room::Frames>(std::move(frames));
  for (const room::Delivery& delivery : shared->deliveries) {
    node_.to_session(delivery.attach_id,
                     [=](Session& session) { session.deliver(*shared, delivery); });
  }
}

}  // namespace troupe::simulation
