# The cases of a database with very many accounts.
# shellcheck shell=bash disable=SC2154,SC2016 # bench/run sets the options; jq has variables too.

# accounts_sql COUNT adds accounts to a database of release 0.1.0. One in 20 is banned. They are not in
# the order of their names, as real ones would not be.
accounts_sql() {
  echo "WITH RECURSIVE numbers (n) AS (
          SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < $1)
        INSERT INTO accounts (name, is_guest, banned_until)
        SELECT 'Player-' || (n * 48271 % 2147483647 * 48271 % 2147483647), 0,
               CASE WHEN n % 20 = 0 THEN 9000000000000 ELSE 0 END FROM numbers"
}

# log_in_beside NAME COMMAND... records the rate of new logins, while the command is repeated.
log_in_beside() {
  echo '{"groups": [{"blueprint": "town", "actions": []}]}' >"$scratch/workload.jsonc"
  while "${@:2}"; do :; done >/dev/null 2>>"$scratch/log" &
  background_load=$!
  report_of_load "127.0.0.1:$port" "$scratch/workload.jsonc" 1000 --at-once 50 --warm-up 0 \
    --seconds 0.1 | record troupe --arg name "logins/s $1" \
    '{errors, error_reasons, figures: {($name): .logins_per_second}}'
  kill "$background_load"
  background_load=''
}

# time_player_lists STORE [COMMAND...] upgrades the database and runs the command first.
time_player_lists() {
  cores=$all_cores time_of 'upgrade, ms' start_node --store "$1"
  "${@:2}"
  time_of 'status, ms' admin status
  time_of 'list those online, ms' admin players
  time_of 'list the banned, ms' admin players --state banned
  time_of 'search that fills a page, ms' admin players player-12
  time_of 'search for one player, ms' admin players player-182605794
  log_in_beside 'alone' sleep 1
  log_in_beside 'beside searches' admin players nobody
}

case_accounts() {
  mkdir "$scratch/data"
  sqlite3 "$scratch/data/old.db" ".read '$root/tests/fixtures/store-0.1.0-stopped.sql'" \
    "$(accounts_sql "$1")"
  time_player_lists "$scratch/data/old.db"
}

case_accounts_postgres() {
  load_cores=$all_cores start_postgres
  psql -q "$store" -f "$root/tests/fixtures/store-0.1.0-postgresql.sql" >/dev/null
  psql -q "$store" -c "UPDATE nodes SET state = 'dead'" -c "$(accounts_sql "$1")"
  # The server does this by itself, within a minute of such a change.
  time_player_lists "$store" psql -q "$store" -c 'VACUUM ANALYZE'
}
