#pragma once

#include <fmt/format.h>

#include <deque>

#include "store/account.hpp"
#include "store/case_folding.hpp"
#include "store/sql/database.hpp"

/// Which column holds each field. Statements that read or write whole rows are made from this.
namespace troupe::store {

/// `columns` calls `each` with the name and the field of every column, the primary key first.
template <class Type>
struct Table;

/// Such a table has one more column, `search_text`. It follows from the row, and is never read.
template <class Type>
concept Searchable = requires(const Type& row) { Table<Type>::search_text(row); };

template <>
struct Table<Account> {
  static constexpr const char* name = "accounts";
  static void columns(auto& row, auto each) {
    each("name", row.name);
    each("is_guest", row.is_guest);
    each("issuer", row.issuer);
    each("display_name", row.display_name);
    each("login", row.login);
    each("connection", row.connection);
    each("secret_hash", row.secret_hash);
    each("gateway", row.gateway);
    each("offline_since", row.offline_since);
    each("player", row.player);
    each("room", row.room);
    each("stay", row.visit);
    each("has_entered", row.has_entered);
    each("other_room", row.other_room);
    each("reserved_at", row.reserved_at);
    each("has_long_hold", row.has_long_hold);
    each("summoned_to", row.summoned_to);
    each("way", row.entry);
    each("avatar", row.avatar);
    each("avatar_saved_at", row.avatar_saved_at);
    each("avatar_room", row.avatar_room);
    each("avatar_is_from_shared_room", row.avatar_is_from_shared_room);
    each("left_room", row.left_room);
    each("left_reason", row.left_reason);
    each("left_by_rules", row.left_by_rules);
    each("left_unseen", row.left_unseen);
    each("settlement", row.settlement);
    each("loadout", row.loadout);
    each("banned_until", row.banned_until);
    each("ban_reason", row.ban_reason);
    each("muted_until", row.muted_until);
    each("mute_reason", row.mute_reason);
    each("stale_stay", row.stale_stay);
    each("replaced_stay", row.replaced_stay);
  }
};

template <>
struct Table<Room> {
  static constexpr const char* name = "rooms";
  static std::string search_text(const Room& row) { return fold_case(row.name); }
  static void columns(auto& row, auto each) {
    each("id", row.id);
    each("name", row.name);
    each("blueprint", row.blueprint);
    each("kind", row.kind);
    each("content", row.content);
    each("seed", row.seed);
    each("is_private", row.is_private);
    each("needs_ticket", row.needs_ticket);
    each("creator", row.creator);
    each("capacity", row.capacity);
    each("owner", row.owner);
    each("epoch", row.epoch);
    each("is_running", row.is_running);
    each("seats", row.seats);
    each("state_version", row.state_version);
    each("tick", row.tick);
    each("crashes", row.crashes);
    each("dead_owner", row.dead_owner);
    each("rewound_epoch", row.rewound_epoch);
    each("needs_portal", row.needs_portal);
    each("is_locked", row.is_locked);
    each("has_refused", row.has_refused);
    each("party", row.party);
    each("is_service", row.is_service);
    each("tick_ms", row.tick_ms);
    each("declined_content", row.declined_content);
    each("content_refusal", row.content_refusal);
    each("params", row.params);
  }
};

template <>
struct Table<Service> {
  static constexpr const char* name = "services";
  static std::string search_text(const Service& row) { return fold_case(row.address); }
  static void columns(auto& row, auto each) {
    each("address", row.address);
    each("room", row.room);
    each("blueprint", row.blueprint);
    each("kind", row.kind);
    each("seed", row.seed);
    each("is_awake", row.is_awake);
    each("opener", row.opener);
    each("started_at", row.started_at);
    each("wakes_at", row.wakes_at);
    each("failures", row.failures);
    each("failure", row.failure);
    each("content", row.content);
    each("epoch", row.epoch);
    each("state_version", row.state_version);
    each("tick", row.tick);
    each("crashes", row.crashes);
  }
};

/// The database gives an item its id, so that is not listed.
template <>
struct Table<InboxEntry> {
  static constexpr const char* name = "inbox";
  static void columns(auto& row, auto each) {
    each("room", row.room);
    each("address", row.address);
    each("gateway", row.caller.gateway);
    each("call_number", row.caller.number);
    each("sent_at", row.sent_at);
    each("item", row.item);
  }
};

template <>
struct Table<PastRoom> {
  static constexpr const char* name = "past_rooms";
  static void columns(auto& row, auto each) {
    each("id", row.id);
    each("name", row.name);
    each("tick", row.tick);
    each("ended_at", row.ended_at);
    each("has_failed", row.has_failed);
    each("failure", row.failure);
  }
};

template <>
struct Table<EntryTicket> {
  static constexpr const char* name = "tickets";
  static void columns(auto& row, auto each) {
    each("hash", row.hash);
    each("account", row.account);
    each("blueprint", row.blueprint);
    each("expires", row.expires);
    each("room", row.room);
  }
};

template <>
struct Table<Invitation> {
  static constexpr const char* name = "invitations";
  static void columns(auto& row, auto each) {
    each("room", row.room);
    each("account", row.account);
    each("expires", row.expires);
  }
};

template <>
struct Table<LedgerEntry> {
  static constexpr const char* name = "ledger";
  static void columns(auto& row, auto each) {
    each("entry", row.entry);
    each("room", row.room);
    each("epoch", row.epoch);
    each("counter", row.counter);
    each("reference", row.reference);
    each("account", row.account);
    each("item", row.item);
    each("amount", row.amount);
    each("paid_at", row.paid_at);
  }
};

/// The database gives an order its id, so that is not listed.
template <>
struct Table<Command> {
  static constexpr const char* name = "orders";
  static void columns(auto& row, auto each) {
    each("kind", row.kind);
    each("node", row.node);
    each("room", row.room);
    each("player", row.player);
    each("number", row.number);
    each("reason", row.reason);
    each("messages", row.messages);
    each("destination", row.destination);
  }
};

template <class Type>
const std::vector<const char*>& column_names() {
  static const auto names = [] {
    std::vector<const char*> all;
    const Type row;
    Table<Type>::columns(row, [&](const char* name, const auto&) { all.push_back(name); });
    return all;
  }();
  return names;
}

template <class Type>
std::string column_list() {
  return fmt::format("{}", fmt::join(column_names<Type>(), ", "));
}

template <class Type>
Type read_fields(Row& in) {
  Type row;
  Table<Type>::columns(row, [&]<class Field>(const char*, Field& field) {
    if constexpr (Numeric<Field>) {
      field = in.number<Field>();
    } else if constexpr (std::is_same_v<Field, Bytes>) {
      field = in.bytes();
    } else {
      field = in.text();
    }
  });
  return row;
}

/// Queues a query for whole rows. `condition` is all that follows WHERE.
template <class Type, class Take>
void select_rows(Database& db, std::string_view condition, Arguments arguments, Take take) {
  static const auto head =
      fmt::format("SELECT {} FROM {} WHERE ", column_list<Type>(), Table<Type>::name);
  db.select(head + std::string(condition), arguments,
            [take](Row& row) mutable { take(read_fields<Type>(row)); });
}

template <class Type>
std::vector<Type> query_rows(Database& db, std::string_view condition, Arguments arguments = {}) {
  std::vector<Type> rows;
  select_rows<Type>(db, condition, arguments, [&](Type row) { rows.push_back(std::move(row)); });
  db.sync();
  return rows;
}

/// Gathers rows and writes them with one statement. They must outlive it.
template <class Type>
class RowWriter {
 public:
  RowWriter() = default;
  explicit RowWriter(const std::vector<Type>& rows) {
    for (const Type& row : rows) add(row);
  }

  void add(const Type& row) {
    Table<Type>::columns(row, [&](const char*, const auto& field) { cells_.emplace_back(field); });
    if constexpr (Searchable<Type>) {
      cells_.emplace_back(search_texts_.emplace_back(Table<Type>::search_text(row)));
    }
  }

  void insert(Database& db, std::string_view on_conflict = "") const {
    static const auto head =
        fmt::format("INSERT INTO {} ({})", Table<Type>::name, fmt::join(written_columns(), ", "));
    db.insert(head, cells_, written_columns().size(), on_conflict);
  }

  /// Adds the rows, or replaces those with the same key. Unlike an UPDATE from a list, it has no
  /// join that could be planned badly.
  void upsert(Database& db) const {
    static const auto on_conflict = [] {
      const auto& names = written_columns();
      std::vector<std::string> updates;
      for (const char* name : std::span(names).subspan(1)) {
        updates.push_back(fmt::format("{0} = excluded.{0}", name));
      }
      return fmt::format("ON CONFLICT ({}) DO UPDATE SET {}", names[0], fmt::join(updates, ", "));
    }();
    insert(db, on_conflict);
  }

 private:
  static const std::vector<const char*>& written_columns() {
    static const auto names = [] {
      std::vector<const char*> all = column_names<Type>();
      if (Searchable<Type>) all.push_back("search_text");
      return all;
    }();
    return names;
  }

  std::vector<Argument> cells_;
  std::deque<std::string> search_texts_;  ///< Some of the cells refer to these.
};

}  // namespace troupe::store
