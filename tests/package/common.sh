# shellcheck shell=bash
# What the scripts that sandbox.sh runs have in common. A failure shows the end of every *.log.
set -euo pipefail
shopt -s nullglob
share=${root:?}/usr/share/troupe
export share
trap '(($? == 0)) || { echo "failed: $BASH_COMMAND"; tail -n 60 /dev/null /run/scratch/*.log; }' EXIT

# Repeats a command until it succeeds, for 40 seconds at most.
wait_for() {
  local deadline=$((SECONDS + 40))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "timed out waiting for: $*" && return 1; }
    sleep 0.1
  done
}

# holds FILTER COMMAND...: the command succeeds, and the jq filter is true of what it prints.
holds() {
  "${@:2}" | jq --exit-status "$1" >/dev/null
}

# fails_with CODE TEXT COMMAND...
fails_with() {
  local code=0
  "${@:3}" >failure.log 2>&1 || code=$?
  ((code == $1)) && grep -qF -- "$2" failure.log
}
