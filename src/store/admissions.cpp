#include "store/admissions.hpp"

namespace troupe::store {

void issue_ticket(Transaction& tx, const EntryTicket& ticket, std::int64_t expires) {
  tx.db.execute("INSERT INTO tickets (hash, account, blueprint, expires) VALUES ($1, $2, $3, $4)",
                {ticket.hash, ticket.account, ticket.blueprint, expires});
}

bool is_valid(Transaction& tx, const EntryTicket& ticket) {
  return tx.db
      .first(
          "SELECT 1 FROM tickets WHERE hash = $1 AND account = $2 AND blueprint = $3 AND expires > "
          "$4",
          {ticket.hash, ticket.account, ticket.blueprint, tx.now})
      .has_value();
}

void present_ticket(Transaction& tx, const std::string& hash, RoomId room) {
  tx.db.execute("UPDATE tickets SET room = $2 WHERE hash = $1", {hash, room});
}

void spend_tickets(Transaction& tx, const std::string& account, RoomId room) {
  tx.db.execute("DELETE FROM tickets WHERE account = $1 AND room = $2", {account, room});
}

void invite(Transaction& tx, RoomId room, const std::vector<std::string>& party,
            std::int64_t expires) {
  for (const std::string& account : party) {
    tx.db.execute(R"(INSERT INTO invitations (room, account, expires) VALUES ($1, $2, $3)
                     ON CONFLICT (room, account) DO NOTHING)",
                  {room, account, expires});
  }
}

bool is_invited(Transaction& tx, RoomId room, const std::string& account) {
  return tx.db
      .first("SELECT 1 FROM invitations WHERE room = $1 AND account = $2 AND expires > $3",
             {room, account, tx.now})
      .has_value();
}

bool has_invitations(Transaction& tx, RoomId room) {
  return tx.db.first("SELECT 1 FROM invitations WHERE room = $1 LIMIT 1", {room}).has_value();
}

void expire_admissions(Transaction& tx) {
  tx.db.execute("DELETE FROM tickets WHERE expires <= $1", {tx.now});
  tx.db.execute("DELETE FROM invitations WHERE expires <= $1", {tx.now});
}

}  // namespace troupe::store
