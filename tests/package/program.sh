# shellcheck shell=bash
# The packaged program, for an ordinary user in a folder that the user cannot write.
source "${tests:?}/common.sh"
work=$PWD

play_from() {
  cd "$1"
  as-user troupe cluster --nodes 2 --guests "${@:2}" >"$work/cluster.log" 2>&1 &
  local cluster=$!
  wait_for grep -q ^ready "$work/cluster.log"
  holds '.errors == 0 and .frames_per_second > 0' \
    as-user troupe bench --json --quiet --sessions 10 --seconds 1
  holds '.nodes | length == 2' as-user troupe admin status --json
  for port in 7701 7702; do
    curl --silent --fail --noproxy '*' "http://127.0.0.1:$port/" | grep -i '<script' >/dev/null
  done
  kill $cluster
  wait $cluster
  cd "$work"
  rm cluster.log
}

troupe --version | grep '^troupe [0-9]'
test -f "$share/schema/protocol.capnp"

mkdir -m 555 locked
play_from locked
test -f "$HOME/.local/state/troupe/troupe.db"
fails_with 1 'Permission denied' as-user troupe init locked/game

as-user troupe init 'my game'
as-user troupe check 'my game/content'
echo '# mine' >>'my game/troupe.ini'
fails_with 1 'already there' as-user troupe init 'my game'
grep -q '# mine' 'my game/troupe.ini'

# Only the copy is left to play from.
rm -r "$share/conf/content"
mkdir elsewhere
play_from elsewhere --config '../my game/troupe.ini'
test -f elsewhere/data/troupe.db
