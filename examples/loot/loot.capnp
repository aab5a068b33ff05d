@0xbf3035d855ddaaa3;
# These travel in the field `extension` of a world's messages.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("loot::wire");

struct Input {
  pickUp @0 :UInt32;  # A drop on the player's cell or next to it.
}

struct Drop {
  id @0 :UInt32;
  x @1 :Int32;
  y @2 :Int32;
  gems @3 :UInt32;
  fadesAt @4 :Int64;
}

struct Snapshot {
  # Also the saved state.

  drops @0 :List(Drop);
  lastId @1 :UInt32;
}

struct Frame {
  dropped @0 :List(Drop);
  gone @1 :List(UInt32);  # Picked up or faded.
}
