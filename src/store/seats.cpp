#include "store/seats.hpp"

#include <utility>

#include "core/invariant.hpp"
#include "room/journal.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {
namespace {

void count_seat(Rows& rows, RoomId id, int change) {
  if (Room* room = rows.find_room(id)) room->seats += change;
}

// Each reservation gets a time that differs from the last one's, even within one millisecond.
void mark_reservation(const Rows& rows, Account& account) {
  account.reserved_at = rows.now + (account.reserved_at == rows.now ? 1 : 0);
  account.has_long_reservation = false;
}

/// Gives up the seat that the account holds besides the one in its `room`.
void release_second_seat(Rows& rows, Account& account) {
  count_seat(rows, std::exchange(account.next_room, 0), -1);
  count_seat(rows, std::exchange(account.previous_room, 0), -1);
  if (account.has_entered) account.reserved_at = account.summoned_to = 0;
}

/// Makes `room` the account's room, which it has yet to enter. Its seat there is already counted.
void begin_visit(const Rows& rows, Account& account, RoomId room, const room::EntryContext& entry) {
  check_invariant(account.next_room == 0, "an account that begins a visit has no next room");
  account.room = room;
  ++account.visit;
  account.has_entered = false;
  mark_reservation(rows, account);
  room::StackBuilder<8> builder;
  room::write_entry_context(entry, builder.init<stored::EntryContext>());
  account.entry = room::pack(builder.message());
}

void note_departure(Account& account, const std::string& reason, const Bytes& settlement = {}) {
  account.left_room = account.room;
  account.left_reason = reason;
  account.left_by_rules = false;
  account.left_unseen = account.gateway == 0;
  account.settlement = settlement;
}

bool is_summoned(Rows& rows, const Account& account) {
  return rows.find_room(account.summoned_to) != nullptr;
}

/// Sends the account on to the room that it is summoned to. `previous_room` is a room where its
/// seat is still counted, or 0. The reservation is long, so that it outlasts a crash of the
/// player's gateway. The player enters like one who returns, so that a locked room still takes it.
void follow_summons(const Rows& rows, Account& account, RoomId previous_room) {
  account.next_room = 0;
  account.previous_room = previous_room;
  begin_visit(rows, account, account.summoned_to, {.by_portal = true, .is_return = true});
  account.has_long_reservation = true;
}

/// Gives up the account's room. A player who never entered it goes back to where it came from.
void end_visit(Rows& rows, Account& account) {
  count_seat(rows, account.room, -1);
  if (account.has_entered && is_summoned(rows, account)) return follow_summons(rows, account, 0);
  account.summoned_to = 0;
  if (rows.find_room(account.previous_room) != nullptr) {
    begin_visit(rows, account, std::exchange(account.previous_room, 0), {.is_return = true});
    return;
  }
  release_second_seat(rows, account);
  account.room = account.reserved_at = 0;
  account.has_entered = false;
  account.release_unused_id();
}

/// Whether the avatar's position means nothing in this room. A shared world that has closed and
/// opened again counts as the same place.
bool is_new_instance(const Rows& rows, const Account& account, const Room& room) {
  if (account.avatar_room == room.id) return false;
  return !account.avatar_is_from_shared_room || !room.is_shared() ||
         rows.open_avatar_rooms.contains(account.avatar_room);
}

AccountLocation location_of(Rows& rows, const Account& account) {
  AccountLocation found{.left_room = account.left_room,
                        .left_reason = account.left_reason,
                        .left_by_rules = account.left_by_rules,
                        .settlement = account.settlement,
                        .profile = rows.profile_of(account)};
  found.attach = {account.name, account.visit, account.login, account.connection,
                  account.has_entered};
  if (account.room == 0) return found;

  const Room* room = rows.find_room(account.room);
  found.room = room != nullptr ? *room : Room{account.room};
  found.room->params = Bytes();
  if (!account.has_entered) {
    found.attach.account_state = found.profile.account_state();
    found.attach.avatar = account.avatar;
    found.attach.display_name = account.display_name;
    found.attach.data = rows.player_data[account.name];
    found.attach.away_ms = std::max<std::int64_t>(0, rows.now - account.avatar_saved_at);
    found.attach.entry =
        room::read_entry_context(room::PackedReader(account.entry).root<stored::EntryContext>());
    found.attach.entry.is_new_instance = is_new_instance(rows, account, *found.room);
  }
  return found;
}

}  // namespace

Account* find_visitor(Rows& rows, RoomId room, const room::PlayerVisit& player) {
  Account* account = rows.find_account(player.account);
  const bool is_current =
      account != nullptr && account->room == room && account->visit == player.visit;
  return is_current ? account : nullptr;
}

void need_account_with_rooms(NeededRows& needs, const std::string& account) {
  needs.accounts.insert(account);
  needs.seat_changes.insert(account);
  needs.accounts_with_rooms.insert(account);
}

ReservationResult reserve_seat(Rows& rows, const Identity& who, const Destination& destination,
                               const RoomPolicy& policy) {
  Account* account = rows.find_account(who.account);
  if (account == nullptr || account->connection != who.connection) return {reason::replaced};
  const bool is_in_transit = account->room != 0 && !account->has_entered;
  if (is_summoned(rows, *account)) return {reason::summoned, account->summoned_to};
  if (is_in_transit && (!destination.is_retry || account->previous_room != 0))
    return {reason::request_pending};
  account->summoned_to = 0;

  // A seat from an earlier request must not make a room look full, which would open another.
  if (account->has_entered) release_second_seat(rows, *account);
  const std::size_t rooms_before = rows.rooms.size();
  const auto choice = choose_room(rows, *account, destination, policy);
  if (const auto* refusal = std::get_if<const char*>(&choice)) return {*refusal};
  ReservationResult reservation{.room = std::get<RoomId>(choice),
                                .has_opened_room = rows.rooms.size() > rooms_before};
  count_seat(rows, reservation.room, +1);
  if (account->room == 0 || is_in_transit) {
    account->previous_room = account->room;
    begin_visit(rows, *account, reservation.room, destination.entry);
    reservation.location = location_of(rows, *account);
  } else {
    account->next_room = reservation.room;
    mark_reservation(rows, *account);
  }
  return reservation;
}

bool can_summon(Rows& rows, const Account& account) {
  return account.gateway != 0 && !is_summoned(rows, account);
}

void summon(Rows& rows, Account& account, RoomId room) {
  count_seat(rows, room, +1);
  if (!account.has_entered) {
    count_seat(rows, account.room, -1);
    account.summoned_to = room;
    follow_summons(rows, account, account.previous_room);
    rows.commands.push_back(
        {.kind = Command::Kind::summon_player, .node = account.gateway, .player = account.player});
    return;
  }
  // The player is in a room, which must let it go first. The command follows that room through
  // moves and crashes, and the session hears from the room that the visit is over.
  release_second_seat(rows, account);
  account.next_room = account.summoned_to = room;
  mark_reservation(rows, account);
  account.has_long_reservation = true;
  if (const Room* current = rows.find_room(account.room))
    rows.owners_to_notify.insert(current->owner);
  rows.commands.push_back({.kind = Command::Kind::remove_player,
                           .room = account.room,
                           .player = account.player,
                           .number = account.visit,
                           .reason = reason::summoned,
                           .destination = room});
}

AccountLocation locate(Rows& rows, const Identity& who) {
  const Account* account = rows.find_account(who.account);
  if (account != nullptr && account->banned_until > rows.now)
    return {.dismissal = reason::banned, .ban_reason = account->ban_reason};
  if (account == nullptr || account->secret_hash.empty()) return {.dismissal = reason::kicked};
  if (account->connection != who.connection) return {.dismissal = reason::replaced};
  return location_of(rows, *account);
}

bool record_arrival(Rows& rows, RoomId room, const room::Arrival& arrival) {
  Account* account = find_visitor(rows, room, arrival.who);
  if (account == nullptr) return false;
  // A ticket is spent only now, so a join that fails costs nothing.
  std::erase_if(rows.tickets, [&](const auto& entry) {
    return entry.second.room == room && entry.second.account == account->name;
  });
  account->has_entered = true;
  release_second_seat(rows, *account);
  return true;
}

void record_departure(Rows& rows, RoomId room, const room::Departure& departure) {
  Account* account = find_visitor(rows, room, departure.who);
  if (account == nullptr) return;
  Room* row = rows.find_room(room);
  const bool had_no_place =
      !departure.is_reason_from_game && departure.why.reason == reason::room_full;
  if (row != nullptr && had_no_place) row->has_refused = true;
  if (!departure.avatar.empty()) {
    account->avatar = departure.avatar;
    account->avatar_saved_at = rows.now;
    account->avatar_room = room;
    account->avatar_is_from_shared_room =
        row != nullptr && row->is_shared() && !row->is_locked && departure.settlement.empty();
  }
  note_departure(*account, departure.why.reason, departure.settlement);
  account->left_by_rules = departure.is_reason_from_game;

  const RoomId destination = departure.why.destination;
  const bool was_kicked = account->secret_hash.empty();
  if (destination == 0 || was_kicked) {
    end_visit(rows, *account);
  } else if (is_summoned(rows, *account)) {
    follow_summons(rows, *account, room);
  } else if (destination == account->next_room && rows.find_room(destination) != nullptr) {
    account->next_room = 0;
    account->previous_room = room;
    begin_visit(rows, *account, destination, departure.why.entry);
  } else {
    account->left_reason = reason::seat_lost;
    release_second_seat(rows, *account);
    begin_visit(rows, *account, room, {.is_return = true});
  }
}

void record_lost_arrival(Rows& rows, RoomId room, const room::LostArrival& lost) {
  Account* account = find_visitor(rows, room, lost.who);
  if (account == nullptr) return;
  if (account->has_entered && is_summoned(rows, *account)) {
    note_departure(*account, reason::summoned);
    return follow_summons(rows, *account, room);
  }
  release_second_seat(rows, *account);
  begin_visit(rows, *account, room, {.is_return = true});
  account->has_long_reservation = true;
  if (account->secret_hash.empty()) cancel_reservations(rows, *account, reason::kicked);
}

void record_departure_delay(Rows& rows, RoomId room, const room::DepartureDelay& delay) {
  Account* account = find_visitor(rows, room, delay.who);
  if (account != nullptr && account->next_room != 0) account->has_long_reservation = true;
}

void expire_reservation(Rows& rows, Account& account) {
  if (account.has_entered) return release_second_seat(rows, account);
  note_departure(account, reason::seat_lost);
  end_visit(rows, account);
}

void cancel_reservations(Rows& rows, Account& account, const char* reason) {
  release_second_seat(rows, account);
  if (account.room == 0 || account.has_entered) return;
  note_departure(account, reason);
  end_visit(rows, account);
}

void free_seats(Rows& rows, RoomId room, const char* reason) {
  for (auto& [name, account] : rows.accounts) {
    if (account.room != room) continue;
    note_departure(account, reason);
    end_visit(rows, account);
  }
}

}  // namespace troupe::store
