#include "store/sql/inboxes.hpp"

#include <utility>

#include "store/sql/tables.hpp"

namespace troupe::store {
namespace {

// The size of one read.
constexpr std::size_t most_items_read = 2000;
constexpr std::size_t most_bytes_read = 4 << 20;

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
  // It is 0 unless the item's room runs on the node.
  static constexpr const char* epoch = R"(coalesce((SELECT epoch FROM rooms WHERE id = inbox.room
      AND owner + 0 = $1 AND is_running = 1), 0))";
  static const std::string handed_items =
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

  std::vector<InboxItemId> handed;
  std::vector<RoomId> full;
  for (const auto& [room, own] : handed_) {
    handed.insert(handed.end(), own.items.begin(), own.items.end());
    if (own.items.size() >= most_handed) full.push_back(room);
  }
  still_waiting_.clear();
  found_.clear();
  if (!handed.empty()) {
    db.select(handed_items, {node, list_of(handed)}, [this](Row& row) {
      Handed& own = still_waiting_[row.number()];
      own.items.insert(row.number());
      own.epoch = row.number<Epoch>();
    });
  }
  db.select(new_items, {node, list_of(handed), list_of(full), most_items_read, most_bytes_read},
            [this](Row& row) { found_.push_back({read_entry(row), row.number<Epoch>()}); });
}

std::set<RoomId> InboxReader::forget_finished() {
  std::set<RoomId> reopened;
  for (auto& [room, before] : std::exchange(handed_, {})) {
    Handed& now = still_waiting_[room];
    const bool has_new_epoch = !now.items.empty() && now.epoch != before.epoch;
    const bool has_space_again =
        before.items.size() >= most_handed && now.items.size() < most_handed;
    if (has_new_epoch || has_space_again) reopened.insert(room);
    if (!has_new_epoch && !now.items.empty()) handed_[room] = std::move(now);
  }
  return reopened;
}

// The query left out what an earlier epoch was handed. A later one must get that first, so it gets
// nothing from this read.
InboxReader::Result InboxReader::take() {
  std::set<RoomId> postponed = forget_finished();
  std::map<RoomId, InboxBatch> rooms;
  std::size_t bytes = 0;
  for (auto& [entry, epoch] : found_) {
    bytes += entry.item.size();
    if (postponed.contains(entry.room)) continue;
    Handed& own = handed_.try_emplace(entry.room, Handed{epoch}).first->second;
    if (own.epoch != epoch) {
      postponed.insert(entry.room);
    } else if (own.items.size() < most_handed) {
      own.items.insert(entry.id);
      InboxBatch& items =
          rooms.try_emplace(entry.room, InboxBatch{entry.room, epoch}).first->second;
      items.entries.push_back(std::move(entry));
    }
  }
  Result result{.has_more = !postponed.empty() || found_.size() == most_items_read ||
                            bytes >= most_bytes_read};
  for (auto& [room, items] : rooms) result.rooms.push_back(std::move(items));
  found_.clear();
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
