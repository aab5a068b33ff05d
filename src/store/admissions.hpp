#pragma once

#include <string>
#include <vector>

#include "store/transaction.hpp"

/// The backend's say in who enters a room: tickets for a blueprint, and invitations to one room.
namespace troupe::store {

struct EntryTicket {
  std::string hash;
  std::string account;
  std::string blueprint;
};

void issue_ticket(Transaction& tx, const EntryTicket& ticket, std::int64_t expires);
bool is_valid(Transaction& tx, const EntryTicket& ticket);

/// A ticket is spent only when its holder has entered, so a join that fails costs nothing.
void present_ticket(Transaction& tx, const std::string& hash, RoomId room);
void spend_tickets(Transaction& tx, const std::string& account, RoomId room);

/// The room stays open for them until then.
void invite(Transaction& tx, RoomId room, const std::vector<std::string>& party,
            std::int64_t expires);
bool is_invited(Transaction& tx, RoomId room, const std::string& account);
bool has_invitations(Transaction& tx, RoomId room);

void expire_admissions(Transaction& tx);

}  // namespace troupe::store
