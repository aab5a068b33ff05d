#!/bin/sh
# Writes src/generated from the schemas that a client speaks.
set -eu
mkdir -p src/generated
capnp-es --src-prefix=../schema -ots:src/generated ../schema/protocol.capnp ../schema/grid.capnp \
  ../schema/world.capnp ../schema/battle.capnp >/dev/null

# capnp-es leaves constants out.
version=$(capnp eval ../schema/protocol.capnp protocolVersion)
echo "export const protocolVersion = $version;" >src/generated/version.ts
