# The cases of mail, transfers and services, whose content is in bench/mail. They run on two nodes,
# with PostgreSQL 2 ms away.
# shellcheck shell=bash disable=SC2154,SC2016 # bench/run sets the options; jq has variables too.

# sum_of METRIC adds it up over the nodes.
sum_of() {
  local index
  for index in "${!servers[@]}"; do curl --fail --silent "http://127.0.0.1:$((port + 10 * index + 2))/metrics"; done |
    awk -v name="troupe_$1" '$1 == name { sum += $2 } END { printf "%.0f\n", sum }'
}

count_of() {
  psql "$store" -Atc "SELECT count(*) FROM $1"
}

# start_offices PLAYERS MESSAGE PER_SECOND VALUE. Each player has a room, and sends it the message.
start_offices() {
  content=$root/bench/mail start_cluster 2 2
  jq -n --arg name "$2" --argjson per_second "$3" --argjson value "$4" '{groups: [{
    blueprint: "office", players_per_room: 1, actions: [{"do": "send", $name, $per_second, $value}]}]}' \
    >"$scratch/workload.jsonc"
  load_cores=$all_cores load "$gateways" "$scratch/workload.jsonc" "$1" --warm-up 0 --seconds 600 \
    >"$scratch/report" &
  # shellcheck disable=SC2034 # stop_load reads it.
  background_load=$!
  await "joining $1 players" has_players "$1"
}

# rate_of METRIC FIGURES records what the jq filter makes of $rate, and of the items still $waiting.
rate_of() {
  local before start rate waiting
  sleep 2
  before=$(sum_of "$1") start=$EPOCHREALTIME
  sleep "$seconds"
  rate=$(jq -n "($(sum_of "$1") - $before) / (now - $start)") waiting=$(count_of inbox)
  stop_load
  record troupe --argjson rate "$rate" --argjson waiting "$waiting" "{errors, error_reasons, figures: $2}" \
    <"$scratch/report"
}

case_mail() {
  start_offices 50 mail 10 $((($1 + 499) / 500))
  rate_of mail_total '{"taken a second": $rate, "waiting at the end": $waiting}'
}

case_transfers() {
  start_offices $((($1 + 19) / 20)) transfer 20 null
  rate_of transfers_total '{"answered a second": $rate, "waiting at the end": $waiting}'
}

case_mail_latency() {
  local room node=0
  start_offices 2 serve 1 null
  for room in $(admin rooms | jq '.rooms[] | select(.blueprint == "office").id'); do
    admin move "$room" "n$((node++))" >/dev/null
  done
  seconds=$1 rate_of mail_total '{"from room to room, ms": (1000 / $rate)}'
}

are_all_asleep() {
  (($(count_of rooms) + $(count_of inbox) == 0))
}

# Prints what a node that has just started uses while it has no players.
idle_use() {
  local before
  kill -TERM "${servers[@]}"
  wait "${servers[@]}"
  servers=()
  content=$root/bench/mail start_cluster_node 0
  sleep 1
  before=$(cpu_nanoseconds "${servers[0]}")
  sleep "$seconds"
  jq -n "{cpu: (($(cpu_nanoseconds "${servers[0]}") - $before) / 1e7 / $seconds),
    mib: $(resident_mib)}"
}

resident_mib() {
  awk '/^VmRSS/ { print $2 / 1024 }' "/proc/${servers[0]}/status"
}

case_sleepers() {
  local start
  content=$root/bench/mail start_cluster 1 2
  idle_use >"$scratch/without"
  stop_all
  start_offices 10 open_services 10 10
  start=$SECONDS
  until (($(count_of services) >= $1)); do
    ((SECONDS - start < 60 + $1 / 100)) || fail 'opening the services took too long'
    sleep 1
  done
  stop_load
  await 'the services to sleep' are_all_asleep
  sleep 1
  jq -n "{mib: $(resident_mib)}" >"$scratch/ran"
  idle_use >"$scratch/with"
  cat "$scratch"/{without,with,ran} | record troupe --slurp '{figures: {
    "% of a core, without them": .[0].cpu, "% of a core": .[1].cpu,
    "MiB, without them": .[0].mib, "MiB": .[1].mib, "MiB, of a node that ran them": .[2].mib}}'
}
