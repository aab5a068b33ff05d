#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "store/account.hpp"
#include "troupe/effects.hpp"

namespace troupe::store {

/// The rows that a transaction must lock and read before it can decide. A function that changes
/// Rows says what it needs, or has a `need_...` companion that adds it here. Unless a field says
/// otherwise, the accounts, rooms and services that it names are locked.
struct NeededRows {
  /// Each comes with its balances.
  std::set<std::string> accounts;

  /// For changes that neither read nor write a balance.
  std::set<std::string> accounts_without_balances;

  /// Accounts whose `next_room` and `previous_room` are needed. Each must also be in one of the two
  /// sets above.
  std::set<std::string> seat_changes;

  /// Those of `seat_changes` whose `room` is needed too. One that has not entered a room comes with
  /// its data. If there are `joins`, each comes with its tickets and the count of its own rooms.
  std::set<std::string> accounts_with_rooms;

  /// Those of `seat_changes` that enter a room. Each comes with its tickets, and with its data if
  /// that was replaced.
  std::set<std::string> arrivals;

  /// Accounts that are only sent a message. They are not locked.
  std::set<std::string> message_recipients;

  /// Services by their addresses. Each comes with its owner and the size of its inbox.
  std::set<std::string> services;

  /// The same by their room ids. It does no harm to name a room that is not a service.
  std::set<RoomId> service_rooms;

  /// Accounts for which the count of the services that their calls have woken is needed. They are
  /// not locked.
  std::set<std::string> callers;

  /// Rooms that get mail, whose owner and size of inbox are needed. They are not locked.
  std::set<RoomId> receivers;

  std::set<RoomId> rooms;

  /// Those of `rooms` whose invitations are needed.
  std::set<RoomId> invitations;

  /// Those of `rooms` that may end. Their players' accounts are needed too, without the balances.
  std::set<RoomId> ending_rooms;

  /// Public rooms of these names are needed, oldest first, until they have `joins` free seats. No
  /// other transaction can join or open a room by such a name meanwhile.
  std::set<std::string> room_names;

  /// The private rooms of these parties are needed. No other transaction can open one meanwhile.
  std::set<RoomId> parties;

  /// Idempotency keys of the backend. No other transaction can use one of them meanwhile.
  std::set<std::string> transfer_keys;

  // How many of each the transaction may make. It gets that many new ids.
  std::size_t logins = 0;
  std::size_t joins = 0;
  std::size_t ledger_entries = 0;

  std::size_t new_rooms() const { return joins + services.size(); }
};

/// Ids that one writer has taken from the database in advance, and may give out.
struct SpareIds {
  struct NewRoom {
    RoomId id = 0;
    std::uint64_t seed = 0;
  };

  /// There must be one left, which NeededRows::new_rooms() ensures.
  NewRoom take_room() {
    const NewRoom room = rooms.at(0);
    rooms.pop_front();
    return room;
  }

  std::deque<ObjectId> players;
  std::deque<NewRoom> rooms;
};

/// Mail that could neither be delivered nor go back to its sender.
struct DroppedMail {
  std::string sender;  ///< Empty for the backend.
  room::Mail mail;
};

/// The rows of one transaction, in memory. The rules in this folder change them and know no SQL.
/// The transaction then writes whatever differs from what it read. A row that was needed and is
/// absent here does not exist.
struct Rows {
  std::int64_t now = 1;  ///< The database's clock, in milliseconds since 1970. It can jump.
  SpareIds spare_ids;

  // Changes to these are written.
  std::map<std::string, Account> accounts;
  std::map<std::string, Balances> balances;  ///< By account.
  std::map<RoomId, Room> rooms;
  std::map<std::string, EntryTicket> tickets;  ///< By hash.
  std::map<std::string, Service> services;     ///< By address.

  /// By account. Data is large, so it is not compared: that of `changed_data` is written.
  std::map<std::string, Value> player_data;
  std::set<std::string> changed_data;

  // These are counted from other rows, and the rules keep them up to date.
  std::map<std::string, int> rooms_created;   ///< By account.
  std::map<std::string, int> services_woken;  ///< By account.
  std::map<RoomId, InboxSize> inbox_sizes;    ///< An empty inbox may be missing.

  struct Receiver {
    NodeId owner = 0;
    bool is_service = false;
  };
  struct OnlinePlayer {
    NodeId gateway = 0;
    ObjectId player{};
  };

  // These are only read.
  std::vector<Invitation> invitations;
  std::set<RoomId> open_avatar_rooms;  ///< Each Account::avatar_room that has not ended.
  std::map<RoomId, Receiver> receivers;
  std::map<std::string, OnlinePlayer> message_recipients;

  // These are to be inserted.
  std::vector<InboxEntry> inbox;
  std::vector<LedgerEntry> ledger;
  std::vector<Command> commands;
  std::vector<PastRoom> past_rooms;
  std::vector<DroppedMail> dropped_mail;  ///< Each becomes an entry in the cluster's log.

  std::vector<CommandId> finished_commands;  ///< To be deleted.
  std::vector<InboxItemId> taken_items;      ///< To be deleted.
  std::vector<InboxItemId> refused_items;    ///< To be taken out of their inboxes, and sent back.
  std::vector<RoomId> forgotten_rooms;       ///< Their histories are to be deleted.

  /// The owners of the rooms that get new items or commands.
  std::set<NodeId> owners_to_notify;

  // Each of these returns null if there is no such row.
  Account* find_account(const std::string& name) { return find_in(accounts, name); }
  Room* find_room(RoomId id) { return find_in(rooms, id); }
  Service* find_service(const std::string& address) { return find_in(services, address); }

  /// The nodes that should read their inboxes once this is committed.
  std::set<NodeId> nodes_to_notify() const {
    std::set<NodeId> nodes = owners_to_notify;
    for (const Command& command : commands) nodes.insert(command.node);
    nodes.erase(0);
    return nodes;
  }

  room::Profile profile_of(const Account& account) {
    return account.profile(balances[account.name]);
  }

 private:
  template <class Map>
  static typename Map::mapped_type* find_in(Map& map, const typename Map::key_type& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
  }
};

}  // namespace troupe::store
