#pragma once

#include <map>
#include <set>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Reading rooms' inboxes. Items are added and deleted through Rows.
namespace troupe::store {

/// The next items for one epoch of one room, in order.
struct InboxBatch {
  RoomId room = 0;
  Epoch epoch = 0;
  std::vector<InboxEntry> entries;
};

/// Reads the items for the rooms that run on a node, and delivers each once for each epoch of its
/// room. Ids are committed out of order, so a cursor would skip items. Instead it remembers what it
/// has delivered, until that is deleted.
class InboxReader {
 public:
  /// A room gets no more items while this many that it was given are still in the database.
  static constexpr std::size_t max_delivered = 1000;

  struct Result {
    std::vector<InboxBatch> rooms;
    bool has_more = false;  ///< Another read would give more at once.
  };

  /// Queues the queries, so that they can share a round trip. After the sync(), call take().
  void select(Database& db, NodeId node);
  Result take();

 private:
  /// The items that one epoch of a room has been given.
  struct DeliveredItems {
    Epoch epoch = 0;
    std::set<InboxItemId> items;
  };

  struct NewItem {
    InboxEntry entry;
    Epoch epoch = 0;
  };

  /// Forgets the delivered items that have been deleted. Returns the rooms for which the last query
  /// left out items that they may now get: those that were full, and those with a new epoch.
  std::set<RoomId> forget_finished();

  std::map<RoomId, DeliveredItems> delivered_;

  // The answers to the last select().
  std::map<RoomId, DeliveredItems> still_waiting_;
  std::vector<NewItem> new_items_;
};

/// Some of the items whose room has ended, or whose service has failed on them, oldest first.
std::vector<InboxEntry> list_lost_items(Database& db, std::int64_t limit);

/// Locks the items in the caller's transaction, and returns those that are still there.
std::set<InboxItemId> lock_items(Database& db, const std::vector<InboxEntry>& entries);

std::int64_t count_waiting_items(Database& db);

struct WaitingMail {
  RoomId room = 0;
  std::string address;  ///< A service's, or else the room's id.
  std::int64_t items = 0;
  std::int64_t bytes = 0;
  std::int64_t oldest_sent_at = 0;
};

/// The inboxes that are not empty, the fullest first.
std::vector<WaitingMail> list_waiting_mail(Database& db, std::int64_t limit);

/// The first and the last id in the room's inbox, or two zeros.
std::pair<InboxItemId, InboxItemId> find_waiting_ids(Database& db, RoomId room);

/// The backend's mail may have a key, so that it can be sent again safely. This returns the hash of
/// the mail that has used the key, if any. The key must be among NeededRows::transfer_keys.
std::optional<std::string> find_mail_key(Database& db, const std::string& key);

// These two queue their statements.
void add_mail_key(Database& db, const std::string& key, const std::string& hash,
                  std::int64_t expires);
void expire_mail_keys(Database& db, std::int64_t now);

}  // namespace troupe::store
