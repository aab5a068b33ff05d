# shellcheck shell=bash
# Follows "Several hosts" in the packaged deployment.md, with a network namespace for each host.
source "${tests:?}/common.sh"
export PASSWORD=correct-horse PGHOST=$PWD PGUSER=postgres
postgres_folders=(/usr/lib/postgresql/*/bin)
PATH=${postgres_folders[-1]}:$PATH

# The page's code block whose first line is a comment that begins so.
block() {
  sed -n "/^# $1/,/^\`\`\`/p" "$root/usr/share/doc/troupe/operate/deployment.md" |
    sed "\$d; s|/usr/share/troupe|$share|" | grep .
}

# on HOST COMMAND...: runs it in that host's network and folder. It takes this shell's place.
on() {
  cd "$1"
  exec ip netns exec "$1" as-user "${@:2}"
}

follow() {
  local commands
  commands=$(block "$2")
  on "$1" bash -euc "$commands"
}

# plug HOST NETWORK ADDRESS
plug() {
  if [[ ! -d $1 ]]; then
    mkdir "$1"
    ip netns add "$1"
    ip -n "$1" link set lo up
  fi
  ip link add name "$1-$2" master "$2" up type veth peer name "$2" netns "$1"
  ip -n "$1" address add "$3/24" dev "$2"
  ip -n "$1" link set dev "$2" up
}

status() (
  on operator troupe admin --data authority --url http://10.0.0.11:7702 status --json
)

readiness_is() {
  [[ $(on balancer curl --silent --noproxy '*' http://10.0.0.11:7702/readyz) == "$1" ]]
}

# All 60 play on this many linked nodes, and the filter holds as well.
playing_on() {
  wait_for holds ".rooms_without_node == 0 and (.nodes | length == $1 and all(.links == $1 - 1) and
    (map(.sessions) | add) == 60 and (map(.players) | add) == 60 and $2)" status
}

ip link add name lan up type bridge
ip link add name wan up type bridge
plug balancer wan 198.51.100.1
plug player wan 198.51.100.2
plug balancer lan 10.0.0.1
plug database lan 10.0.0.2
plug operator lan 10.0.0.3

(on database initdb --pgdata cluster --username postgres --auth trust --no-sync >initdb.log)
block postgresql.conf >>database/cluster/postgresql.conf
block pg_hba.conf >>database/cluster/pg_hba.conf
on database postgres -D cluster -k "$PGHOST" --fsync=off >postgres.log 2>&1 &
wait_for pg_isready
(follow database 'On the database')

(follow operator "On the operator's machine, once")
declare -A pid_of
for n in 1 2 3; do
  plug node-$n lan 10.0.0.1$n
  cp -r operator/game operator/node-$n node-$n/
  NAME=node-$n ADDRESS=10.0.0.1$n follow node-$n 'On each node' >node-$n.log 2>&1 &
  pid_of[node-$n]=$!
done
for n in 1 2 3; do wait_for grep -q ^ready node-$n.log; done
follow balancer 'On the balancer' >haproxy.log 2>&1 &

game_page() (
  on player curl --silent --fail --noproxy '*' http://198.51.100.1:7701/
)
wait_for game_page

(follow operator "On the operator's machine, to look")
cp operator/tokens player/
follow player "On a player's machine" >report.json 2>bench.log &
bench=$!
playing_on 3 'all(.sessions > 0)'
wait_for grep -q measuring bench.log

(follow operator "On the operator's machine, before")
playing_on 3 'any(.name == "node-1" and .rooms + .sessions == 0)'
readiness_is draining
(follow operator "On the operator's machine, after")
wait_for readiness_is ready

# A host that dies says nothing to its peers, so its cable goes first.
victim=$(status | jq --raw-output '.nodes | map(select(.name != "node-1")) | max_by(.rooms) | select(.rooms > 0) | .name')
ip link set dev "$victim-lan" down
kill -KILL "${pid_of[$victim]}"
playing_on 2 "all(.name != \"$victim\")"

frames=$(status | jq '.nodes | map(.frames) | add')
wait_for holds "(.nodes | map(.frames) | add) > $frames + 2000" status
kill $bench
wait $bench
jq --compact-output 'del(.timeline, .totals)' report.json
holds '.errors == 0 and .comparisons > 0 and .resumes > 20' cat report.json
