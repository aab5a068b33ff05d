#pragma once

#include "store/account.hpp"
#include "store/case_folding.hpp"
#include "store/sql/row_mapping.hpp"

/// Which column holds each field, for the tables that several files use.
namespace troupe::store {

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
    each("visit", row.visit);
    each("has_entered", row.has_entered);
    each("next_room", row.next_room);
    each("previous_room", row.previous_room);
    each("reserved_at", row.reserved_at);
    each("has_long_reservation", row.has_long_reservation);
    each("summoned_to", row.summoned_to);
    each("entry", row.entry);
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
    each("stale_profile_visit", row.stale_profile_visit);
    each("replaced_data_visit", row.replaced_data_visit);
    each("replacements_in_inbox", row.replacements_in_inbox);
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
    each("excused_crashes", row.excused_crashes);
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

/// The database gives a command its id, so that is not listed.
template <>
struct Table<Command> {
  static constexpr const char* name = "commands";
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

struct BalanceRow {
  std::string account;
  std::string item;
  std::int64_t amount = 0;
};

template <>
struct Table<BalanceRow> {
  static constexpr const char* name = "balances";
  static void columns(auto& row, auto each) {
    each("account", row.account);
    each("item", row.item);
    each("amount", row.amount);
  }
};

struct PlayerDataRow {
  std::string account;
  Bytes data;
};

template <>
struct Table<PlayerDataRow> {
  static constexpr const char* name = "player_data";
  static void columns(auto& row, auto each) {
    each("account", row.account);
    each("data", row.data);
  }
};

}  // namespace troupe::store
