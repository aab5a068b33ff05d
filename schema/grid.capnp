@0xb8cb37c64b14da39;
# Directions and walls, in the form that every kind of room sends to clients.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::wire");

enum Direction {
  up @0;     # +y
  down @1;
  left @2;
  right @3;  # +x
}

struct Terrain {
  minX @0 :Int32;
  minY @1 :Int32;
  width @2 :UInt32;
  height @3 :UInt32;

  walls @4 :Data;
  # Cell (x, y) has the index i = (y - minY) * width + (x - minX).
  # It is a wall if bit i % 8 of byte i / 8 is set.
}
