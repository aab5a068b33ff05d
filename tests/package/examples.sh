# shellcheck shell=bash
# Builds the examples of release 0.1.0 against the package, and moves their rooms between nodes in
# mid-play.
source "${tests:?}/common.sh"

# The packaged examples differ from those of 0.1.0 only in the files that examples-0.1.0 holds. If
# this check fails after a change to an example, put the file as it was there.
cp -r "$share/examples" examples
cp -r "$tests/examples-0.1.0/." examples
(cd examples && sha256sum --check --quiet SHA256SUMS)

cmake -S "$tests/studio" -B build -G Ninja -DCMAKE_PREFIX_PATH="$root/usr" -DEXAMPLES="$PWD/examples" >build.log
cmake --build build -j "$(nproc)" -- -k 0 >>build.log
ctest --test-dir build --output-on-failure --no-tests=error

# Runs the command line of the example $name.
game() {
  "build/$name/$name" "$@"
}

start() {
  name=$1
  export TROUPE_DATA=$name-data
  "build/$name/$name" cluster --nodes 2 --guests --no-rebalance --content "examples/$name/content" >"$name.log" 2>&1 &
  cluster=$!
  wait_for grep -q ^ready "$name.log"
}

stop() {
  kill "$cluster"
  wait "$cluster"
}

move_room() {
  local other=node-7700
  holds ".rooms[0].node != \"$other\"" game admin rooms --json || other=node-7710
  game admin move "$1" $other
  holds ".rooms[0].node == \"$other\"" game admin rooms --json
}

start hill
timeout 60 build/hill/hill_bot 127.0.0.1:7700 ann >ann.log &
ann=$!
wait_for grep -q '^score 5$' ann.log
timeout 60 build/hill/hill_bot 127.0.0.1:7710 bob >bob.log &
bob=$!
wait_for grep -q '^score' bob.log
move_room hill
wait $ann
wait $bob
for player in ann bob; do
  test "$(grep '^on' $player.log | sort -u | wc -l)" = 2
  grep '^score' $player.log | sort --check --unique --key 2n
  game admin player $player --json
done >players.json
holds 'map(.balances.gold) == [10, 10] and (map(.balances.crown) | add) == 1' jq --slurp . players.json
stop

start loot
timeout 60 build/looter >looter.log &
looter=$!
wait_for grep -q '^dropped' looter.log
room=$(game admin rooms --json | jq '.rooms[0].id')
move_room cave
wait $looter
grep -q noSuchDrop looter.log
holds ".balances.gem == $(sed -n 's/^dropped //p' looter.log)" game admin player ann --json
game replay --room "$room" | grep '"drop"'

# A game's program finds the package's pages. The plain program lacks the game's rules.
curl --silent --fail --noproxy '*' http://127.0.0.1:7702/ | grep -i '<script' >/dev/null
stop
game check "$share/examples/loot/content"
fails_with 1 "no 'mug'" troupe check "$share/examples/loot/content"
