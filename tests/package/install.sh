#!/usr/bin/env bash
# install.sh BUILD checks that `cmake --install` works after `./dev build`, which builds only the
# target troupe and the pages.
set -euo pipefail
build=$1
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

cmake --install "$build" --prefix "$prefix" >/dev/null
"$prefix/bin/troupe" --version | grep '^troupe [0-9]'

# The tests run in a complete build, so ask Ninja what the target troupe alone would have built.
commands=$(ninja -C "$build" -t commands troupe)
for library in "$prefix"/lib/troupe/*; do
  grep -qE " qc (\S*/)?${library##*/} " <<<"$commands" || {
    echo "${library##*/} is installed, but the target troupe does not build it" >&2
    exit 1
  }
done

# The installed headers are the public ones, and they need no header that was left out.
diff --recursive --exclude schema "$(dirname "$0")/../../include/troupe" "$prefix/include/troupe"
cd "$prefix/include/troupe"
for header in *.hpp schema/*.h; do
  sed -nE 's|^#include "(troupe/)?(.*)"|\2|p' "$header" | while read -r included; do
    [[ -f $(dirname "$header")/$included ]] || {
      echo "$header includes $included, which is not installed" >&2
      exit 1
    }
  done
done
