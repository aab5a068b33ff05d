#include "travel/database.hpp"

#include "store/ownership.hpp"
#include "travel/cluster.hpp"
#include "troupe/reason.hpp"

namespace troupe::simulation {

Database::Database(Cluster& cluster) : cluster_(cluster), watch_(cluster.timing) {}

void Database::go_away(Span span) {
  cluster_.trace("the database is away for {} ms", span.count());
  away_until_ = cluster_.scheduler.now() + span;
}

bool Database::is_away() const {
  return cluster_.scheduler.now() < away_until_;
}

void Database::mark_dead(NodeId node) {
  begin();
  living_.erase(node);
  for (auto& [name, account] : rows.accounts) {
    if (account.gateway == node) store::go_offline(rows, account);
  }
  finish();
}

store::LoginResult Database::log_in(NodeId gateway, const store::Credentials& credentials) {
  begin();
  store::LoginResult login = store::log_in(rows, gateway, credentials);
  finish();
  return login;
}

void Database::log_out(NodeId gateway, const store::Identity& who) {
  store::log_out(rows, gateway, who);
}

store::ReservationResult Database::reserve(const store::Identity& who,
                                           const store::Destination& destination) {
  begin();
  const store::Account& account = rows.accounts.at(who.account);
  const store::Room* left = rows.find_room(account.left_room);
  const bool was_refused =
      account.left_by_rules && left != nullptr && left->name == destination.name;
  require(!destination.is_retry || !was_refused || account.connection != who.connection,
          "{} tries another room though the rules refused it", who.account);
  auto reservation = reserve_seat(rows, who, destination, policy());
  finish();
  return reservation;
}

std::vector<store::CommitReceipt> Database::commit(
    NodeId owner, const std::vector<store::RoomRecord>& records,
    const std::vector<store::RoomProgress>& progress) {
  begin();
  for (const store::RoomProgress& room : progress) histories[room.room].last_tick = room.tick;
  std::vector<store::CommitReceipt> receipts;
  for (const store::RoomRecord& record : records) {
    cluster_.trace("room {} is stored to tick {}", record.progress.room, record.progress.tick);
    write_history(record);
    expect_avatars(record);
    receipts.push_back(apply_record(rows, owner, record, policy()));
    check_avatars_and_rewards(record);
    check_summoned_seats();
  }
  finish();
  return receipts;
}

void Database::write_history(const store::RoomRecord& record) {
  History& history = histories[record.progress.room];
  for (const store::Checkpoint& checkpoint : record.checkpoints) {
    history.checkpoint = checkpoint.state;
    if (checkpoint.follows_gap) history.journal.clear();
  }
  append(history.journal, record.journal);
  history.last_tick = record.progress.tick;
}

void Database::maintain() {
  if (is_away()) return watch_.restart();
  begin();
  std::vector<store::Node> nodes;
  nodes.reserve(living_.size());
  for (const NodeId id : living_) nodes.push_back({.id = id, .kinds = {{"tally", 1}}});
  placement_.update(std::move(nodes), cluster_.content->hash);

  for (auto& [id, room] : rows.rooms) {
    if (room.owner != 0 && !is_alive(room.owner)) orphan_room(room, histories[id].last_tick);
    if (room.owner == 0 && adopt_room(room, placement_)) cluster_.count("takeover");
    Node* owner = cluster_.find_node(room.owner);
    if (owner != nullptr && room.has_run() && !room.is_running) owner->open(id);
  }
  std::erase_if(room_commands_,
                [&](const auto& each) { return !rows.rooms.contains(each.second.room); });
  for (const auto& [id, command] : room_commands_) {
    Node* owner = cluster_.find_node(rows.rooms.at(command.room).owner);
    if (Room* room = owner == nullptr ? nullptr : owner->find_room(command.room)) room->on(command);
  }
  expire_reservations();
  finish();
}

void Database::expire_reservations() {
  std::vector<store::OpenReservation> seats;
  for (const auto& [name, account] : rows.accounts) {
    if (account.reserved_at == 0) continue;
    const store::Room* room = rows.find_room(account.room);
    const bool is_troubled = room != nullptr && (room->owner == 0 || room->crashes > 0);
    seats.push_back({name, account.visit, account.reserved_at,
                     account.has_long_reservation || is_troubled, room == nullptr});
  }
  for (const store::OpenReservation& seat : watch_.observe(seats, cluster_.scheduler.now())) {
    cluster_.count("expired reservation");
    cluster_.trace("the reservation of {} expires", seat.account);
    // A room that falls back to a checkpoint forgets a leave that combat has delayed.
    if (cluster_.has_rewinds) summoned_to_.erase(seat.account);
    expire_reservation(rows, rows.accounts.at(seat.account));
  }
}

store::RoomPolicy Database::policy() {
  return {*cluster_.content, cluster_.kinds, 8, placement_};
}

void Database::begin() {
  rows.now = 1 + (cluster_.scheduler.now() - Time()) / 1ms;
  store::SpareIds& spare = rows.spare_ids;
  if (spare.players.empty()) spare.players.push_back(make_id(ObjectType::player, ++last_id_));
  constexpr std::size_t most_new_rooms = 100;
  while (spare.rooms.size() < most_new_rooms) {
    ++last_id_;
    spare.rooms.push_back({last_id_, last_id_});
  }
}

void Database::finish() {
  for (store::Command& command : std::exchange(rows.commands, {}))
    deliver_command(std::move(command));
  for (const store::CommandId id : std::exchange(rows.finished_commands, {}))
    room_commands_.erase(id);
  check_seats();
  check_summoned_seats();
}

void Database::deliver_command(store::Command command) {
  using Kind = store::Command::Kind;
  command.id = ++last_id_;
  if (command.kind == Kind::remove_player) room_commands_[command.id] = command;
  Node* node = cluster_.find_node(command.node);
  if (node == nullptr) return;
  cluster_.scheduler.after(cluster_.scheduler.up_to(300ms), [=] {
    if (command.kind == Kind::disconnect_player) node->disconnect(command.player, command.number);
    if (command.kind == Kind::summon_player) node->summon(command.player);
  });
}

void Database::check_summoned_seats() {
  for (const auto& [name, account] : rows.accounts) {
    const RoomId room = std::exchange(summoned_to_[name], account.summoned_to);
    if (room == account.summoned_to) continue;
    cluster_.trace("{} is summoned to room {}", name, account.summoned_to);
    if (room == 0) {
      cluster_.count(account.has_entered ? "summons from a room" : "summons from no room");
      continue;
    }
    const bool has_come = (account.room == room && account.has_entered) ||
                          (account.left_room == room && account.left_reason != reason::seat_lost);
    require(has_come || !rows.rooms.contains(room), "{} has lost its seat in room {}", name, room);
    if (has_come) cluster_.count("summoned arrival");
  }
}

void Database::check_seats() const {
  for (const auto& [id, room] : rows.rooms) {
    require(!room.has_refused || room.name == public_rooms.back(),
            "room {} counts as having no place", id);
    int held = 0;
    for (const auto& [name, account] : rows.accounts) {
      held += (account.room == id ? 1 : 0) + (account.next_room == id ? 1 : 0) +
              (account.previous_room == id ? 1 : 0);
    }
    require(room.seats == held && held <= room.capacity,
            "room {} counts {} of {} seats, and accounts hold {}", id, room.seats, room.capacity,
            held);
  }
}

void Database::expect_avatars(const store::RoomRecord& record) {
  std::set<std::string> have_left;
  for (const room::Consequence& consequence : record.consequences) {
    const auto* departure = std::get_if<room::Departure>(&consequence);
    if (departure == nullptr || !have_left.insert(departure->who.account).second) continue;
    if (find_visitor(rows, record.progress.room, departure->who) == nullptr) continue;
    stored_tallies_[departure->who.account].merge(tally_of(departure->avatar));
  }
}

void Database::check_avatars_and_rewards(const store::RoomRecord& record) {
  for (const room::Consequence& consequence : record.consequences) {
    if (const auto* payment = std::get_if<room::RewardGrant>(&consequence)) {
      const std::string& item = payment->items.at(0).name;
      // The database would pay no reward of a visit that has ended, but it would send its mail.
      require(stored_inputs_.insert(payment->who.account + item).second,
              "{} has run in two ticks that are stored", item);
      const std::int64_t paid = rows.balances[payment->who.account][item];
      require(paid <= 1, "{} is paid {} times for {}", payment->who.account, paid, item);
    } else if (const auto* departure = std::get_if<room::Departure>(&consequence)) {
      const std::string& name = departure->who.account;
      const Tally tally = tally_of(rows.accounts.at(name).avatar);
      require(std::ranges::includes(tally, std::exchange(stored_tallies_[name], tally)),
              "the stored avatar of {} has lost inputs", name);
    }
  }
}

std::string Database::any_seat() const {
  for (const auto& [name, account] : rows.accounts) {
    if (account.room != 0 || account.next_room != 0 || account.previous_room != 0) return name;
  }
  return {};
}

}  // namespace troupe::simulation
