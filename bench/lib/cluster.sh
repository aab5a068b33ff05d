# The cases of a cluster whose database is a round trip away. Its nodes have default settings, and
# share all cores with the database and the load.
# shellcheck shell=bash disable=SC2154,SC2016 # bench/run sets the options; jq has variables too.

# start_cluster_node INDEX starts that node, or starts it again after it was killed. It runs
# $content, if that is set.
start_cluster_node() {
  local running=("${servers[@]}")
  cores=$all_cores start_server "$bin/troupe" serve --guests --data "$scratch/data" --name "n$1" \
    --port $((port + 10 * $1)) --store "$store" ${content:+--content "$content"}
  running[$1]=${servers[-1]}
  servers=("${running[@]}")
}

is_linked() {
  admin status | jq -e --argjson size "${#servers[@]}" \
    '.nodes | length == $size and all(.links == $size - 1)' >/dev/null
}

# start_cluster NODES ROUND_TRIP_MS sets $gateways. --database-ms replaces the round trip.
start_cluster() {
  local index
  database_ms=${database_ms:-$2} load_cores=$all_cores start_postgres
  gateways=''
  for ((index = 0; index < $1; ++index)); do
    start_cluster_node "$index"
    gateways+=${gateways:+,}127.0.0.1:$((port + 10 * index))
  done
  await 'linking the nodes' is_linked
}

# log_in PLAYERS AT_ONCE [GROUP] prints the report of new players who join rooms and then stand
# still. GROUP is a workload's, as JSON. By default all ask for one name, the town.
log_in() {
  jq -n --argjson group "${3:-"{}"}" '{groups: [{blueprint: "town", actions: []} + $group]}' \
    >"$scratch/workload.jsonc"
  load_cores=$all_cores report_of_load "$gateways" "$scratch/workload.jsonc" "$1" --at-once "$2" \
    --warm-up 0 --seconds 0.1
}

# The same players come a tenth at a time, and then to a new cluster all at once.
case_storm() {
  local at_once
  for at_once in $((($1 + 9) / 10)) "$1"; do
    start_cluster 3 2
    log_in "$1" "$at_once" | record troupe --arg at_once "$at_once" '{
      errors: (.errors + .turned_away), error_reasons,
      figures: {"logins/s, \($at_once) at once": .logins_per_second}}'
    stop_all
  done
}

# case_scaling PLAYERS_FOR_EACH_NODE [GROUP]
case_scaling() {
  local nodes
  for nodes in 1 3; do
    start_cluster "$nodes" 10
    log_in $(($1 * nodes)) $((50 * nodes)) "${2:-}" >"$scratch/logins-$nodes"
    stop_all
  done
  cat "$scratch"/logins-{1,3} | record troupe --slurp '{
    errors: (map(.errors + .turned_away) | add), error_reasons: (map(.error_reasons) | add),
    figures: {
      "logins/s, one node": .[0].logins_per_second,
      "logins/s, three nodes": .[1].logins_per_second,
      "three nodes / one": (.[1].logins_per_second / .[0].logins_per_second)
    }}'
}

case_scaling_solo() {
  case_scaling "$1" '{"blueprint": "bench-solo", "players_per_room": 1}'
}

# A room that loses its node soon after it has started there is suspected of being the cause.
rooms_have_settled() {
  [[ $(psql "$store" -Atc 'SELECT count(*) FROM rooms WHERE crashes > 0 OR is_running = 0') == 0 ]]
}

# Each kill hits the node with the most rooms. Every tick of these rooms has a frame, so the longest
# gap is the worst time from a kill to play.
case_kills() {
  local round victim
  start_cluster 3 2
  load_cores=$all_cores load "$gateways" rooms "$1" --at-once 256 --warm-up 0 --seconds 600 \
    >"$scratch/report" &
  # shellcheck disable=SC2034 # stop_load reads it.
  background_load=$!
  await "joining $1 players" has_players "$1"
  sleep 2
  for ((round = 0; round < kills; ++round)); do
    victim=$(admin status | jq -r '.nodes | max_by(.rooms).name | ltrimstr("n")')
    kill -KILL "${servers[victim]}"
    wait "${servers[victim]}" 2>/dev/null || true
    # If it came back at once, it would take the place of its old self and spare the others that.
    await 'the takeover' is_marked_dead "n$victim"
    await 'the takeover' rooms_have_settled
    start_cluster_node "$victim"
    await 'linking the nodes' is_linked
    await 'resuming' has_players "$1"
  done
  stop_load
  record troupe '{errors, error_reasons, figures: {
    "worst kill to play, ms": .longest_gap_ms, "inputs lost": .lost_inputs,
    "inputs repeated": .repeated_inputs, "inputs sent again": .recovered_inputs}}' <"$scratch/report"
}

is_marked_dead() {
  [[ $(psql "$store" -Atc "SELECT count(*) FROM nodes WHERE name = '$1' AND state <> 'dead'") == 0 ]]
}
