#pragma once

#include <deque>
#include <map>
#include <set>

#include "store/account.hpp"

namespace troupe::store {

/// Which rows a transaction must lock and read before it can decide. Each function that changes
/// Rows has a companion that adds what it needs here.
struct NeededRows {
  /// Each comes with its balances, its tickets and its `other_room`.
  std::set<std::string> accounts;

  /// Those of the accounts whose `room` is needed too, and the count of the rooms they created. One
  /// that has not entered a room comes with its data.
  std::set<std::string> accounts_with_rooms;

  /// Those of the accounts that enter a room. One whose data was replaced comes with its data.
  std::set<std::string> arrivals;

  /// Accounts that are only sent a message. They are not locked.
  std::set<std::string> message_recipients;

  /// Services by their addresses, each with its owner and the size of its inbox.
  std::set<std::string> services;

  /// The same by their rooms. It does no harm to name a room that is not a service.
  std::set<RoomId> service_rooms;

  /// Accounts, for the count of the services that their calls have woken.
  std::set<std::string> callers;

  /// Rooms whose owner and size of inbox are needed. They are not locked.
  std::set<RoomId> receivers;

  /// Each comes with its invitations.
  std::set<RoomId> rooms;

  /// Those of the rooms whose accounts are needed too, without their balances.
  std::set<RoomId> ending_rooms;

  /// Public rooms of these names are needed, oldest first, until they have `joins` free seats. No
  /// other transaction can join or open a room by such a name meanwhile.
  std::set<std::string> room_names;

  /// The private rooms of these parties are needed. No other transaction can open one meanwhile.
  std::set<RoomId> parties;

  std::set<std::string> transfer_keys;  ///< No other transaction can use one meanwhile.

  // The most ids that the transaction can use.
  std::size_t logins = 0;
  std::size_t joins = 0;
  std::size_t ledger_entries = 0;

  std::size_t new_rooms() const { return joins + services.size(); }
};

/// Ids that are this writer's to give out.
struct SpareIds {
  struct ForRoom {
    RoomId id = 0;
    std::uint64_t seed = 0;
  };

  std::deque<ObjectId> players;
  std::deque<ForRoom> rooms;
};

/// The rows of one transaction, in memory. The store's rules change these and know no SQL; the
/// transaction then writes whatever differs. A row that was needed and is absent does not exist.
struct Rows {
  std::int64_t now = 1;  ///< The database's clock, in milliseconds since 1970. It can jump.
  SpareIds spare_ids;

  std::map<std::string, Account> accounts;
  std::map<std::string, Balances> balances;  ///< By account.
  std::map<RoomId, Room> rooms;
  std::map<std::string, EntryTicket> tickets;  ///< By hash.
  std::vector<Invitation> invitations;         ///< Only read.
  std::map<std::string, int> rooms_created;    ///< By account. It follows from `rooms`.
  std::set<RoomId> open_avatar_rooms;          ///< The travellers' that have not ended. Only read.

  std::map<std::string, Service> services;    ///< By address.
  std::map<std::string, int> services_woken;  ///< By account. It follows from `services`.
  std::map<RoomId, InboxSize> inbox_sizes;    ///< An empty inbox may be missing.

  // These are only read.
  struct Receiver {
    NodeId owner = 0;
    bool is_service = false;
  };
  struct Listener {
    NodeId gateway = 0;
    ObjectId player{};
  };
  std::map<RoomId, Receiver> receivers;
  std::map<std::string, Listener> message_recipients;  ///< Those who are online.

  /// By account. Most transactions read none, and it is written without being read.
  std::map<std::string, Value> player_data;
  std::set<std::string> changed_data;

  // New rows.
  std::vector<InboxEntry> inbox;
  std::vector<LedgerEntry> ledger;
  std::vector<Command> commands;
  std::vector<PastRoom> past_rooms;

  std::vector<CommandId> finished_commands;  ///< To be deleted.
  std::vector<InboxItemId> taken_items;      ///< To be deleted.
  std::vector<InboxItemId> refused_items;    ///< To be taken out of their inboxes, and sent back.
  std::vector<RoomId> forgotten_rooms;       ///< Their histories are to be deleted.

  /// The owners of the rooms that get items. They should look once this is committed.
  std::set<NodeId> owners_to_notify;

  /// Null if there is none.
  Account* find_account(const std::string& name) { return find_in(accounts, name); }
  Room* find_room(RoomId id) { return find_in(rooms, id); }
  Service* find_service(const std::string& address) { return find_in(services, address); }

  /// The nodes for which this has new orders or items.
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
