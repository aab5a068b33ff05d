#include "store/case_folding.hpp"
#include "store/sql/schema_versions.hpp"

namespace troupe::store {
namespace {

// No node of version 1 runs now, so each is dead, and its rooms are adopted as after a crash.
void split_nodes_table(Database& db) {
  for (const char* sql : {
           R"(CREATE TABLE leases (
                node BIGINT NOT NULL,
                counter BIGINT NOT NULL,
                report TEXT NOT NULL,
                PRIMARY KEY (node, counter)))",
           R"(CREATE TABLE commits (
                node BIGINT NOT NULL,
                writer TEXT NOT NULL,
                number BIGINT NOT NULL,
                PRIMARY KEY (node, writer, number)))",
           R"(CREATE TABLE progress (
                node BIGINT NOT NULL,
                number BIGINT NOT NULL,
                rooms bytea NOT NULL,
                PRIMARY KEY (node, number)))",
           "INSERT INTO progress (node, number, rooms) SELECT id, 0, progress FROM nodes",
           "ALTER TABLE nodes RENAME TO old_nodes",
           R"(CREATE TABLE nodes (
                id BIGINT NOT NULL CONSTRAINT nodes_by_id PRIMARY KEY,
                name TEXT NOT NULL,
                generation BIGINT NOT NULL,
                state TEXT NOT NULL,
                is_gateway BIGINT NOT NULL,
                kinds TEXT NOT NULL,
                host TEXT NOT NULL,
                port BIGINT NOT NULL,
                cluster_host TEXT NOT NULL,
                cluster_port BIGINT NOT NULL,
                pid BIGINT NOT NULL,
                process_token TEXT NOT NULL,
                release TEXT NOT NULL,
                started_at BIGINT NOT NULL,
                died_at BIGINT NOT NULL DEFAULT 0))",
           R"(INSERT INTO nodes
              SELECT id, name, generation, 'dead', is_gateway, kinds, host, port, cluster_host,
                     cluster_port, pid, '', release, started_at, lease_until FROM old_nodes)",
           "DROP TABLE old_nodes",
           "CREATE UNIQUE INDEX nodes_by_name ON nodes (name) WHERE state <> 'dead'"}) {
    db.execute(sql);
  }
}

// Version 1 called commands orders. One was void after 30 seconds, or once its node had stopped, so
// none is kept.
void replace_orders_with_commands(Database& db) {
  db.execute("DROP TABLE orders");
  db.execute(R"(CREATE TABLE commands (
                  id BIGSERIAL PRIMARY KEY,
                  kind BIGINT NOT NULL,
                  node BIGINT NOT NULL,
                  room BIGINT NOT NULL,
                  player BIGINT NOT NULL,
                  number BIGINT NOT NULL,
                  reason TEXT NOT NULL,
                  messages bytea NOT NULL,
                  destination BIGINT NOT NULL DEFAULT 0))");
  db.execute("CREATE INDEX commands_by_receiver ON commands (node, room)");
}

// Version 1 has one column for both the room that an account is going to and the one it came from.
void rename_travel_columns(Database& db) {
  for (const char* sql : {"ALTER TABLE accounts RENAME COLUMN stay TO visit",
                          "ALTER TABLE accounts RENAME COLUMN way TO entry",
                          "ALTER TABLE accounts RENAME COLUMN deadline TO reserved_at",
                          "ALTER TABLE accounts RENAME COLUMN other_room TO next_room",
                          "ALTER TABLE accounts ADD COLUMN previous_room BIGINT NOT NULL DEFAULT 0",
                          R"(UPDATE accounts SET previous_room = next_room, next_room = 0
           WHERE has_entered = 0 AND next_room <> 0)"}) {
    db.execute(sql);
  }
}

// Version 1 knows only the last room that an account left. That is usually the one that saved its
// avatar.
void add_entry_rules(Database& db) {
  for (const char* sql :
       {"ALTER TABLE accounts ADD COLUMN avatar_room BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE accounts ADD COLUMN avatar_is_from_shared_room BIGINT NOT NULL DEFAULT 1",
        "UPDATE accounts SET avatar_room = left_room",
        "ALTER TABLE rooms ADD COLUMN needs_portal BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE rooms ADD COLUMN is_locked BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE rooms ADD COLUMN has_refused BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE rooms ADD COLUMN party BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE rooms ADD COLUMN tick_ms BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE rooms ADD COLUMN declined_content TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE rooms ADD COLUMN content_refusal TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE rooms ADD COLUMN params bytea NOT NULL DEFAULT ''",
        "ALTER TABLE accounts ADD COLUMN summoned_to BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE accounts ADD COLUMN left_by_rules BIGINT NOT NULL DEFAULT 0",
        "CREATE INDEX rooms_by_party ON rooms (party) WHERE party <> 0"}) {
    db.execute(sql);
  }
}

// Each heartbeat reads `cluster`, which must not fill with old row versions while a snapshot is
// held.
void move_ledger_counter(Database& db) {
  db.execute("CREATE TABLE ledger_numbers (last_entry BIGINT NOT NULL)");
  db.execute("INSERT INTO ledger_numbers SELECT last_entry FROM cluster");
  db.execute("ALTER TABLE cluster DROP COLUMN last_entry");
}

void add_mail_and_services(Database& db) {
  for (const char* sql : {
           R"(CREATE TABLE player_data (
                account TEXT PRIMARY KEY,
                data bytea NOT NULL))",
           R"(CREATE TABLE inbox (
                id BIGSERIAL PRIMARY KEY,
                room BIGINT NOT NULL,
                address TEXT NOT NULL,
                gateway BIGINT NOT NULL,
                call_number BIGINT NOT NULL,
                sent_at BIGINT NOT NULL,
                item bytea NOT NULL))",
           "CREATE INDEX inbox_by_room ON inbox (room)",
           R"(CREATE TABLE mail_keys (
                mail_key TEXT PRIMARY KEY,
                hash TEXT NOT NULL,
                expires BIGINT NOT NULL))",
           "CREATE INDEX mail_keys_by_expiry ON mail_keys (expires)",
           R"(CREATE TABLE services (
                address TEXT PRIMARY KEY,
                room BIGINT NOT NULL,
                blueprint TEXT NOT NULL,
                kind TEXT NOT NULL,
                seed BIGINT NOT NULL,
                is_awake BIGINT NOT NULL,
                opener TEXT NOT NULL,
                started_at BIGINT NOT NULL,
                wakes_at BIGINT NOT NULL,
                failures BIGINT NOT NULL,
                failure TEXT NOT NULL,
                content TEXT NOT NULL,
                epoch BIGINT NOT NULL,
                state_version BIGINT NOT NULL,
                tick BIGINT NOT NULL,
                crashes BIGINT NOT NULL))",
           "CREATE INDEX services_by_room ON services (room)",
           "CREATE INDEX services_by_opener ON services (opener) WHERE opener <> ''",
           "CREATE INDEX services_by_waking ON services (wakes_at) WHERE wakes_at <> 0",
           "ALTER TABLE rooms ADD COLUMN is_service BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE checkpoints ADD COLUMN is_interim BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE checkpoints ADD COLUMN is_delta BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE accounts ADD COLUMN stale_profile_visit BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE accounts ADD COLUMN replacements_in_inbox BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE accounts ADD COLUMN replaced_data_visit BIGINT NOT NULL DEFAULT 0"}) {
    db.execute(sql);
  }
}

// The primary key has every column, so a search reads only that index.
void add_account_names(Database& db) {
  db.execute(R"(CREATE TABLE account_names (
                  account TEXT NOT NULL,
                  folded_name TEXT NOT NULL,
                  folded_display_name TEXT NOT NULL,
                  PRIMARY KEY (account, folded_name, folded_display_name)))");
  for (std::string name;;) {
    std::vector<std::string> cells;
    for (Row& row :
         db.query("SELECT name FROM accounts WHERE name > $1 ORDER BY name LIMIT 10000", {name})) {
      name = row.text();
      cells.insert(cells.end(), {name, fold_case(name), ""});
    }
    if (cells.empty()) break;
    db.insert("INSERT INTO account_names", std::vector<Argument>(cells.begin(), cells.end()), 3,
              "");
  }
  db.execute("CREATE INDEX account_names_by_name ON account_names (folded_name)");
  db.execute(R"(CREATE INDEX account_names_by_display_name ON account_names (folded_display_name)
                WHERE folded_display_name <> '')");
}

void add_search_texts(Database& db) {
  db.execute("ALTER TABLE rooms ADD COLUMN search_text TEXT NOT NULL DEFAULT ''");
  db.execute("ALTER TABLE services ADD COLUMN search_text TEXT NOT NULL DEFAULT ''");
  for (Row& row : db.query("SELECT name, id FROM rooms")) {
    const std::string text = fold_case(row.text());
    db.execute("UPDATE rooms SET search_text = $2 WHERE id = $1", {row.number(), text});
  }
}

void make_actions_a_log(Database& db) {
  for (const char* sql : {
           R"(CREATE TABLE log (
                id BIGSERIAL PRIMARY KEY,
                kind BIGINT NOT NULL,
                logged_at BIGINT NOT NULL,
                sentence TEXT NOT NULL,
                is_failure BIGINT NOT NULL,
                source TEXT NOT NULL,
                request TEXT NOT NULL,
                status BIGINT NOT NULL))",
           "CREATE INDEX log_by_kind ON log (kind, id)",
           R"(INSERT INTO log (kind, logged_at, sentence, is_failure, source, request, status)
              SELECT 0, done_at, '', CASE WHEN status < 400 THEN 0 ELSE 1 END, source, what, status
              FROM actions ORDER BY id)",
           "DROP TABLE actions"}) {
    db.execute(sql);
  }
}

void add_what_operators_see(Database& db) {
  for (const char* sql : {
           R"(CREATE TABLE takeovers (
                node BIGINT NOT NULL,
                new_owner TEXT NOT NULL,
                rooms BIGINT NOT NULL))",
           "CREATE INDEX takeovers_by_node ON takeovers (node)",
           "ALTER TABLE nodes ADD COLUMN console_url TEXT NOT NULL DEFAULT ''",
           "ALTER TABLE nodes ADD COLUMN death_cause BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE nodes ADD COLUMN is_dismissed BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE rooms ADD COLUMN dead_owner BIGINT NOT NULL DEFAULT 0",
           "ALTER TABLE accounts ADD COLUMN mute_reason TEXT NOT NULL DEFAULT ''",
           "CREATE INDEX banned_accounts ON accounts (name) WHERE banned_until <> 0",
           "CREATE INDEX muted_accounts ON accounts (name) WHERE muted_until <> 0"}) {
    db.execute(sql);
  }
}

}  // namespace

void make_version_2(Database& db) {
  split_nodes_table(db);
  replace_orders_with_commands(db);
  rename_travel_columns(db);
  add_entry_rules(db);
  move_ledger_counter(db);
  add_mail_and_services(db);
  add_account_names(db);
  add_search_texts(db);
  make_actions_a_log(db);
  add_what_operators_see(db);
  db.create_sequence("room_ids", db.number("SELECT last_room FROM cluster"));
  db.create_sequence("player_blocks", 0);
  db.create_sequence("ledger_order", 0);
  for (const char* sql :
       {"ALTER TABLE cluster DROP COLUMN last_room", "ALTER TABLE cluster DROP COLUMN last_order",
        "ALTER TABLE accounts ADD COLUMN has_long_reservation BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE accounts ADD COLUMN issuer TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE accounts ADD COLUMN display_name TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE rooms ADD COLUMN rewound_epoch BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE rooms ADD COLUMN excused_crashes BIGINT NOT NULL DEFAULT 0",
        "CREATE INDEX public_rooms ON rooms (id) WHERE is_private = 0"}) {
    db.execute(sql);
  }
  db.execute(R"(CREATE INDEX rooms_to_open ON rooms (id)
                WHERE is_running + 0 = 0 AND state_version + is_service <> 0)");
}

}  // namespace troupe::store
