@0xd6b1f0a47c53e829;
# The kind `script`. Worlds and battles that have a script carry an Update in their field `script`.
# Values are MessagePack. docs/reference/script-protocol.md describes them and their patches.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::wire::script");

using Grid = import "grid.capnp";

struct Scene {
  terrain @0 :Grid.Terrain;  # Absent if the room has no map.
}

struct Update {
  # This is both the kind's Snapshot and its Frame. A snapshot has whole values, and a frame has
  # patches.

  state @0 :Data;        # `room.state`. Empty in a frame if it has not changed.
  view @1 :Data;         # This player's `player.view`, in the same way.
  names @2 :List(Text);  # A snapshot has all the room's short names. A frame adds to them.
}
