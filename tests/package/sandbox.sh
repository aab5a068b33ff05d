#!/usr/bin/env bash
# sandbox.sh BUILD SCRIPT runs SCRIPT with the package unpacked in $root, and on the PATH.
# It needs no privileges. The script has its own users, mounts, network and processes, and the
# kernel removes them all when it ends. It sees neither the source tree nor the build tree.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
if (($$ != 1)); then
  exec unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc "$0" "$@"
fi

build=$1
here=$(dirname "$(realpath "$0")")
mount -t tmpfs -o mode=755 sandbox /run
export root=/run/root HOME=/run/home TMPDIR=/run/tmp tests=/run/tests
mkdir $HOME $TMPDIR /run/scratch
dpkg-deb --extract "$build/tested.deb" $root
cp -r "$here" $tests
cd /run/scratch
mount -t tmpfs hidden "$build"
mount -t tmpfs hidden "$here/../.."
ip link set lo up
PATH=$root/usr/bin:$tests/bin:$PATH bash "$tests/$2"
