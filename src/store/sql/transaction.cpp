#include "store/sql/transaction.hpp"

#include <utility>

#include "core/invariant.hpp"
#include "store/sql/account_search.hpp"
#include "store/sql/connection.hpp"
#include "store/sql/histories.hpp"
#include "store/sql/ids.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/load.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/log.hpp"
#include "store/sql/tables.hpp"

namespace troupe::store {
namespace {

template <class Map>
std::vector<typename Map::key_type> removed_keys(const Map& before, const Map& after) {
  std::vector<typename Map::key_type> keys;
  for (const auto& [key, row] : before) {
    if (!after.contains(key)) keys.push_back(key);
  }
  return keys;
}

template <class Map>
bool is_unchanged(const Map& before, const typename Map::value_type& entry) {
  const auto found = before.find(entry.first);
  return found != before.end() && found->second == entry.second;
}

template <class Map>
void upsert_changes(Database& db, const Map& before, const Map& after) {
  RowWriter<typename Map::mapped_type> changed;
  for (const auto& entry : after) {
    if (!is_unchanged(before, entry)) changed.add(entry.second);
  }
  changed.upsert(db);
}

// A new row was not there to be locked. If another node has made it meanwhile, the insert fails
// with a Conflict.
template <class Map>
void update_or_insert(Database& db, const Map& before, const Map& after) {
  RowWriter<typename Map::mapped_type> changed;
  RowWriter<typename Map::mapped_type> added;
  for (const auto& entry : after) {
    if (is_unchanged(before, entry)) continue;
    (before.contains(entry.first) ? changed : added).add(entry.second);
  }
  changed.upsert(db);
  added.insert(db);
}

/// Returns log entries for the rooms and services that fail in this transaction, and for the mail
/// that it drops.
std::vector<LogEntry> failures_between(const Rows& before, const Rows& after) {
  std::vector<LogEntry> entries;
  const auto add = [&](const std::string& what, const std::string& failure) {
    const std::string first_line = printable(failure.substr(0, failure.find('\n')));
    entries.push_back({LogEntry::Kind::room, after.now, what + " failed: " + first_line, true});
  };
  for (const PastRoom& room : after.past_rooms) {
    if (room.has_failed) add(fmt::format("Room {} ({})", room.id, room.name), room.failure);
  }
  for (const auto& [address, service] : after.services) {
    const auto old = before.services.find(address);
    if (old != before.services.end() && service.failures > old->second.failures)
      add("Service " + address, service.failure);
  }
  for (const auto& [sender, mail] : after.dropped_mail) {
    entries.push_back(dropped_mail_entry(sender, mail, after.now));
  }
  return entries;
}

}  // namespace

Transaction::Transaction(Database& db, const NeededRows& needs, Options options)
    : db_(db), options_(std::move(options)) {
  SpareIds spare;
  if (options_.spare_ids != nullptr) spare = std::exchange(*options_.spare_ids, {});
  refill_spare_ids(db, needs, spare);

  db.begin();
  bool is_alive = !options_.fence;
  if (options_.fence) lock_fence(is_alive);
  lock_rows(db, needs, options_.busy_nodes, before_);
  // These are taken while the accounts are locked, so they put each account's entries in their true
  // order.
  if (needs.ledger_entries > 0) {
    db.next_numbers("ledger_order", needs.ledger_entries,
                    [this](std::int64_t number) { ledger_order_.push_back(number); });
  }
  db.sync();
  if (!is_alive) throw Fenced();
  rows = before_;
  rows.spare_ids = std::move(spare);
}

// The node cannot be marked dead while this holds the fence. Locking the commit number waits for
// any earlier transaction of this writer whose connection was lost.
void Transaction::lock_fence(bool& is_alive) {
  const auto [node, writer] = *options_.fence;
  db_.lock({lock_key::fence(node)}, Database::LockMode::shared);
  db_.select(R"(SELECT number FROM commits WHERE node = $1 AND writer = $2
                ORDER BY number DESC LIMIT 1 FOR UPDATE)",
             {node, writer}, [this](Row& row) { last_commit_ = row.number(); });
  db_.select("SELECT state FROM nodes WHERE id = $1", {node},
             [&is_alive](Row& row) { is_alive = row.text() != "dead"; });
}

void Transaction::commit_if_changed() {
  const bool has_changes = rows.accounts != before_.accounts || rows.rooms != before_.rooms ||
                           rows.tickets != before_.tickets || !rows.ledger.empty() ||
                           !rows.commands.empty() || !rows.finished_commands.empty() ||
                           rows.services != before_.services || !rows.changed_data.empty() ||
                           !rows.inbox.empty() || !rows.taken_items.empty() ||
                           !rows.dropped_mail.empty();
  if (has_changes) return commit();
  db_.roll_back();
  if (options_.spare_ids != nullptr) *options_.spare_ids = std::move(rows.spare_ids);
}

void Transaction::commit() {
  update_or_insert(db_, before_.accounts, rows.accounts);
  write_account_names(db_, before_.accounts, rows.accounts);
  write_balances();
  write_data();
  write_services();
  write_inboxes();
  write_rooms();
  write_tickets();
  write_new_rows();
  if (options_.fence) {
    const auto [node, writer] = *options_.fence;
    db_.execute(
        "UPDATE commits SET number = $3 + 1 WHERE node = $1 AND writer = $2 AND number = $3",
        {node, writer, last_commit_});
    // On SQLite a heartbeat could wait behind other writes, so each write counts as a heartbeat.
    if (db_.has_one_writer()) raise_lease_counter(db_, node);
  }
  db_.commit();
  if (options_.spare_ids != nullptr) *options_.spare_ids = std::move(rows.spare_ids);
}

void Transaction::write_balances() const {
  const Balances none;
  std::vector<BalanceRow> changed;
  for (const auto& [account, balances] : rows.balances) {
    const auto found = before_.balances.find(account);
    const Balances& before = found == before_.balances.end() ? none : found->second;
    for (const auto& balance : balances) {
      if (is_unchanged(before, balance)) continue;
      changed.push_back({account, balance.first, balance.second});
    }
    if (const auto gone = removed_keys(before, balances); !gone.empty()) {
      db_.execute("DELETE FROM balances WHERE account = $1 AND item = ANY($2)",
                  {account, list_of(gone)});
    }
  }
  RowWriter(changed).insert(db_,
                            "ON CONFLICT (account, item) DO UPDATE SET amount = excluded.amount");
}

void Transaction::write_data() const {
  std::vector<PlayerDataRow> changed;
  changed.reserve(rows.changed_data.size());
  for (const std::string& account : rows.changed_data) {
    changed.push_back({account, rows.player_data.at(account).bytes});
  }
  RowWriter(changed).upsert(db_);
}

void Transaction::write_services() const {
  update_or_insert(db_, before_.services, rows.services);
  if (const auto gone = removed_keys(before_.services, rows.services); !gone.empty()) {
    db_.execute("DELETE FROM services WHERE address = ANY($1)", {list_of(gone)});
  }
  erase_histories(db_, rows.forgotten_rooms);
}

void Transaction::write_inboxes() const {
  RowWriter(rows.inbox).insert(db_);
  if (!rows.taken_items.empty()) {
    db_.execute("DELETE FROM inbox WHERE id = ANY($1)", {list_of(rows.taken_items)});
  }
  if (!rows.refused_items.empty()) {
    db_.execute("UPDATE inbox SET room = 0 WHERE id = ANY($1)", {list_of(rows.refused_items)});
  }
}

void Transaction::write_rooms() const {
  upsert_changes(db_, before_.rooms, rows.rooms);
  const auto ended = removed_keys(before_.rooms, rows.rooms);
  if (ended.empty()) return;
  db_.execute("DELETE FROM rooms WHERE id = ANY($1)", {list_of(ended)});
}

void Transaction::write_tickets() const {
  upsert_changes(db_, before_.tickets, rows.tickets);
  if (const auto spent = removed_keys(before_.tickets, rows.tickets); !spent.empty()) {
    db_.execute("DELETE FROM tickets WHERE hash = ANY($1)", {list_of(spent)});
  }
}

void Transaction::write_new_rows() {
  check_invariant(rows.ledger.size() <= ledger_order_.size(),
                  "NeededRows counts every new ledger entry");
  for (std::size_t i = 0; i < rows.ledger.size(); ++i) rows.ledger[i].entry = -ledger_order_[i];
  RowWriter(rows.ledger).insert(db_);
  RowWriter(rows.past_rooms).insert(db_);
  append_to_log(db_, failures_between(before_, rows));
  RowWriter(rows.commands).insert(db_);
  if (!rows.finished_commands.empty()) {
    db_.execute("DELETE FROM commands WHERE id = ANY($1)", {list_of(rows.finished_commands)});
  }
}

}  // namespace troupe::store
