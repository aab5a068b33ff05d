@0xe10798c48d1e4d0a;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("hill::wire");

using Grid = import "/troupe/schema/grid.capnp";

struct Input {
  step @0 :Grid.Direction;  # Into a rival, it is a shove.
}

struct Scene {
  terrain @0 :Grid.Terrain;
  hillX @1 :Int32;
  hillY @2 :Int32;
}

struct Board {
  # The room is small, so this is its snapshot, its frame and its saved state.

  climbers @0 :List(Climber);

  struct Climber {
    player @0 :UInt32;
    x @1 :Int32;
    y @2 :Int32;
    score @3 :UInt32;
    shoveAt @4 :Int64;  # It cannot shove before this tick.
    stepAt @5 :Int64;
  }
}
