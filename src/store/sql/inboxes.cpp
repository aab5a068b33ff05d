#include "store/sql/inboxes.hpp"

#include <utility>

#include "store/sql/tables.hpp"

namespace troupe::store {
namespace {

// The size of one read.
constexpr std::size_t max_items_read = 2000;
constexpr std::size_t max_bytes_read = 4 << 20;

/// Reads the columns of the table, and then the id.
InboxEntry read_entry(Row& row) {
  InboxEntry entry = read_fields<InboxEntry>(row);
  entry.id = row.number();
  return entry;
}

std::vector<InboxEntry> query_entries(Database& db, std::string_view condition,
                                      Arguments arguments) {
  std::vector<InboxEntry> entries;
  db.select(fmt::format("SELECT {}, id FROM inbox WHERE {}", column_list<InboxEntry>(), condition),
            arguments, [&](Row& row) { entries.push_back(read_entry(row)); });
  db.sync();
  return entries;
}

}  // namespace

void InboxReader::select(Database& db, NodeId node) {
  // The epoch of the item's room, or 0 unless that room runs on the node.
  static constexpr const char* epoch = R"(coalesce((SELECT epoch FROM rooms WHERE id = inbox.room
      AND owner + 0 = $1 AND is_running = 1), 0))";
  static const std::string delivered_items =
      fmt::format("SELECT room, id, {} FROM inbox WHERE id = ANY($2)", epoch);
  static const std::string new_items = fmt::format(R"(
    SELECT {0}, id, epoch FROM (
      SELECT *, sum(length(item)) OVER (ORDER BY id) - length(item) AS bytes_before FROM (
        SELECT {0}, id, {1} AS epoch FROM inbox
        WHERE id NOT IN (SELECT * FROM unnest($2)) AND room NOT IN (SELECT * FROM unnest($3))
          AND {1} <> 0
        ORDER BY id LIMIT $4) AS oldest) AS measured
    WHERE bytes_before < $5 ORDER BY id)",
                                                   column_list<InboxEntry>(), epoch);

  std::vector<InboxItemId> delivered;
  std::vector<RoomId> full;
  for (const auto& [room, own] : delivered_) {
    delivered.insert(delivered.end(), own.items.begin(), own.items.end());
    if (own.items.size() >= max_delivered) full.push_back(room);
  }
  still_waiting_.clear();
  new_items_.clear();
  if (!delivered.empty()) {
    db.select(delivered_items, {node, list_of(delivered)}, [this](Row& row) {
      DeliveredItems& own = still_waiting_[row.number()];
      own.items.insert(row.number());
      own.epoch = row.number<Epoch>();
    });
  }
  db.select(new_items, {node, list_of(delivered), list_of(full), max_items_read, max_bytes_read},
            [this](Row& row) { new_items_.push_back({read_entry(row), row.number<Epoch>()}); });
}

std::set<RoomId> InboxReader::forget_finished() {
  std::set<RoomId> reopened;
  for (auto& [room, before] : std::exchange(delivered_, {})) {
    DeliveredItems& now = still_waiting_[room];
    const bool has_new_epoch = !now.items.empty() && now.epoch != before.epoch;
    const bool has_space_again =
        before.items.size() >= max_delivered && now.items.size() < max_delivered;
    if (has_new_epoch || has_space_again) reopened.insert(room);
    if (!has_new_epoch && !now.items.empty()) delivered_[room] = std::move(now);
  }
  return reopened;
}

// The query left out the items that an earlier epoch of a room was given. The new epoch must get
// those first, so it gets nothing from this read.
InboxReader::Result InboxReader::take() {
  std::set<RoomId> postponed = forget_finished();
  std::map<RoomId, InboxBatch> rooms;
  std::size_t bytes = 0;
  for (auto& [entry, epoch] : new_items_) {
    bytes += entry.item.size();
    if (postponed.contains(entry.room)) continue;
    DeliveredItems& own = delivered_.try_emplace(entry.room, DeliveredItems{epoch}).first->second;
    if (own.epoch != epoch) {
      postponed.insert(entry.room);
    } else if (own.items.size() < max_delivered) {
      own.items.insert(entry.id);
      InboxBatch& items =
          rooms.try_emplace(entry.room, InboxBatch{entry.room, epoch}).first->second;
      items.entries.push_back(std::move(entry));
    }
  }
  Result result{.has_more = !postponed.empty() || new_items_.size() == max_items_read ||
                            bytes >= max_bytes_read};
  for (auto& [room, items] : rooms) result.rooms.push_back(std::move(items));
  new_items_.clear();
  return result;
}

std::vector<InboxEntry> list_lost_items(Database& db, std::int64_t limit) {
  return query_entries(db, R"((SELECT count(*) FROM rooms WHERE id = inbox.room) = 0
      AND (SELECT count(*) FROM services WHERE room = inbox.room) = 0 ORDER BY id LIMIT $1)",
                       {limit});
}

std::set<InboxItemId> lock_items(Database& db, const std::vector<InboxEntry>& entries) {
  std::set<InboxItemId> locked;
  if (entries.empty()) return locked;
  std::vector<InboxItemId> ids;
  ids.reserve(entries.size());
  for (const InboxEntry& entry : entries) ids.push_back(entry.id);
  db.select("SELECT id FROM inbox WHERE id = ANY($1) ORDER BY id FOR UPDATE", {list_of(ids)},
            [&locked](Row& row) { locked.insert(row.number()); });
  db.sync();
  return locked;
}

std::int64_t count_waiting_items(Database& db) {
  return db.number("SELECT count(*) FROM inbox");
}

std::vector<WaitingMail> list_waiting_mail(Database& db, std::int64_t limit) {
  std::vector<WaitingMail> inboxes;
  for (Row& row : db.query(R"(
         SELECT room, coalesce((SELECT address FROM services WHERE room = inbox.room),
                               CAST(room AS TEXT)),
                count(*) AS items, CAST(sum(length(item)) AS BIGINT), min(sent_at)
         FROM inbox WHERE room <> 0 GROUP BY room ORDER BY items DESC, room LIMIT $1)",
                           {limit})) {
    inboxes.push_back({row.number(), row.text(), row.number(), row.number(), row.number()});
  }
  return inboxes;
}

std::pair<InboxItemId, InboxItemId> find_waiting_ids(Database& db, RoomId room) {
  auto row = db.first(
      "SELECT coalesce(min(id), 0), coalesce(max(id), 0) FROM inbox WHERE room = $1", {room});
  return {row->number(), row->number()};
}

std::optional<std::string> find_mail_key(Database& db, const std::string& key) {
  auto row = db.first("SELECT hash FROM mail_keys WHERE mail_key = $1", {key});
  return row ? std::optional(row->text()) : std::nullopt;
}

void add_mail_key(Database& db, const std::string& key, const std::string& hash,
                  std::int64_t expires) {
  db.execute("INSERT INTO mail_keys (mail_key, hash, expires) VALUES ($1, $2, $3)",
             {key, hash, expires});
}

void expire_mail_keys(Database& db, std::int64_t now) {
  db.execute("DELETE FROM mail_keys WHERE expires <= $1", {now});
}

}  // namespace troupe::store
