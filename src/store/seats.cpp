#include "store/seats.hpp"

#include <utility>

#include "core/reason.hpp"
#include "room/journal.hpp"
#include "store/admissions.hpp"
#include "store/ledger.hpp"
#include "store/rooms.hpp"

namespace troupe::store {
namespace {

constexpr std::int64_t reservation_ms = 5000;
constexpr std::int64_t readmission_ms = 30'000;

void count_seat(Transaction& tx, RoomId room, int change) {
  if (room != 0) tx.db.execute("UPDATE rooms SET seats = seats + $2 WHERE id = $1", {room, change});
}

void release_other_room(Transaction& tx, Account& account) {
  count_seat(tx, std::exchange(account.other_room, 0), -1);
  if (account.has_entered) account.deadline = 0;
}

/// The account's seat in `room` is already counted.
void begin_stay(Transaction& tx, Account& account, RoomId room, const room::Way& way = {}) {
  account.room = room;
  ++account.stay;
  account.has_entered = false;
  account.deadline = tx.now + reservation_ms;
  room::StackBuilder<8> builder;
  room::write_way(way, builder.init<stored::Way>());
  account.way = room::pack(builder.message());
}

void note_leaving(Account& account, const std::string& reason, const Bytes& settlement = {}) {
  account.left_room = account.room;
  account.left_reason = reason;
  account.left_unseen = account.gateway == 0;
  account.settlement = settlement;
}

/// Gives up the account's room. One that never entered it goes back to where it came from.
void end_stay(Transaction& tx, Account& account) {
  count_seat(tx, account.room, -1);
  if (!account.has_entered && find_room(tx.db, account.other_room)) {
    begin_stay(tx, account, std::exchange(account.other_room, 0));
    return;
  }
  release_other_room(tx, account);
  account.room = account.deadline = 0;
  account.has_entered = false;
}

std::optional<Account> find_stay(Transaction& tx, RoomId room, const room::Guest& guest) {
  auto account = find_account(tx.db, guest.account);
  if (account && (account->room != room || account->stay != guest.stay)) return std::nullopt;
  return account;
}

Whereabouts whereabouts_of(Database& db, const Account& account, std::int64_t now) {
  Whereabouts found{.room = find_room(db, account.room),
                    .left_room = account.left_room,
                    .left_reason = account.left_reason,
                    .settlement = account.settlement,
                    .profile = read_profile(db, account)};
  found.attach = {account.name, account.stay, account.login, account.connection,
                  account.has_entered};
  if (found.room && !account.has_entered) {
    found.attach.standing = found.profile.standing();
    found.attach.avatar = account.avatar;
    found.attach.away_ms = std::max<std::int64_t>(0, now - account.avatar_saved_at);
    found.attach.way = room::read_way(room::Unpacked(account.way).root<stored::Way>());
  }
  return found;
}

}  // namespace

Reservation reserve_seat(Transaction& tx, const Identity& who, const Destination& destination,
                         const Policy& policy) {
  auto account = find_account(tx.db, who.account);
  if (!account || account->connection != who.connection) return {reason::replaced};
  if (account->room != 0 && !account->has_entered) return {reason::request_pending};

  const auto choice = choose_room(tx, *account, destination, policy);
  if (const auto* refusal = std::get_if<const char*>(&choice)) return {*refusal};
  Reservation reservation{.room = std::get<Room>(choice).id};
  count_seat(tx, reservation.room, +1);
  if (account->room == 0) {
    begin_stay(tx, *account, reservation.room);
    reservation.whereabouts = whereabouts_of(tx.db, *account, tx.now);
  } else {
    release_other_room(tx, *account);
    account->other_room = reservation.room;
    account->deadline = tx.now + reservation_ms;
  }
  save_account(tx, *account);
  return reservation;
}

Whereabouts locate(Database& db, const Identity& who, std::int64_t now) {
  const auto account = find_account(db, who.account);
  if (account && account->banned_until > now) return {.dismissal = reason::banned};
  if (!account || account->secret_hash.empty()) return {.dismissal = reason::kicked};
  if (account->connection != who.connection) return {.dismissal = reason::replaced};
  return whereabouts_of(db, *account, now);
}

bool record_arrival(Transaction& tx, RoomId room, const room::Arrival& arrival) {
  auto account = find_stay(tx, room, arrival.who);
  if (!account) return false;
  spend_tickets(tx, account->name, room);
  account->has_entered = true;
  release_other_room(tx, *account);
  save_account(tx, *account);
  return true;
}

void record_departure(Transaction& tx, RoomId room, const room::Departure& departure) {
  auto account = find_stay(tx, room, departure.who);
  if (!account) return;
  if (!departure.avatar.empty()) {
    account->avatar = departure.avatar;
    account->avatar_saved_at = tx.now;
  }
  note_leaving(*account, departure.why.reason, departure.settlement);

  const RoomId destination = departure.why.destination;
  if (destination == 0) {
    end_stay(tx, *account);
  } else if (destination == account->other_room && find_room(tx.db, destination)) {
    account->other_room = room;
    begin_stay(tx, *account, destination, departure.why.way);
  } else {
    account->left_reason = reason::seat_lost;
    release_other_room(tx, *account);
    begin_stay(tx, *account, room);
  }
  save_account(tx, *account);
}

void record_readmission(Transaction& tx, RoomId room, const room::Readmission& readmission) {
  auto account = find_stay(tx, room, readmission.who);
  if (!account) return;
  release_other_room(tx, *account);
  begin_stay(tx, *account, room);
  account->deadline = tx.now + readmission_ms;
  save_account(tx, *account);
}

void expire_reservations(Transaction& tx) {
  for (Account& account : accounts_past_deadline(tx.db, tx.now)) {
    if (account.has_entered) {
      release_other_room(tx, account);
    } else {
      note_leaving(account, reason::seat_lost);
      end_stay(tx, account);
    }
    save_account(tx, account);
  }
}

void hold_reservations(Transaction& tx, NodeId owner) {
  tx.db.execute(R"(UPDATE accounts SET deadline = $2 WHERE deadline <> 0 AND has_entered = 0
                   AND room IN (SELECT id FROM rooms WHERE owner = $1))",
                {owner, tx.now + readmission_ms});
}

void free_seats(Transaction& tx, RoomId room, const char* reason) {
  for (Account& account : accounts_in_room(tx.db, room)) {
    note_leaving(account, reason);
    end_stay(tx, account);
    save_account(tx, account);
  }
}

}  // namespace troupe::store
