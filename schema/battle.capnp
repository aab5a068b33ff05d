@0x88325ca8bc8f21ff;
# What a client and a battle say to each other. docs/reference/frames.md explains how to read it.
#
# Each field `extension` holds a struct of the game's own, if it extends its battles.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::wire::battle");

using Grid = import "grid.capnp";
using Script = import "script.capnp";

struct Input {
  union {
    deploy :group {
      x @0 :Int32;
      y @1 :Int32;
      facing @2 :Grid.Direction;
      kind @3 :UInt32;   # One of the scene's operators, or 0 for the first.
    }
    retreat @4 :UInt32;  # An operator's object id.
    extension @5 :AnyPointer;
  }
}

struct Scene {
  terrain @0 :Grid.Terrain;
  deployRows @1 :List(Int32);  # Operators stand on the floor cells of these rows.
  paths @2 :List(Path);
  operators @3 :List(OperatorKind);
  enemies @4 :List(EnemyKind);
  baseHp @5 :Int32;
  maxOperators @6 :Int32;
  costPerSecond @7 :Float64;
  maxCost @8 :Int32;
  extension @9 :AnyPointer;

  struct Path {
    points @0 :List(Point);
  }

  struct Point {
    x @0 :Float64;
    y @1 :Float64;
  }

  struct OperatorKind {
    id @0 :UInt32;
    name @1 :Text;
    hp @2 :Int32;
    cost @3 :Int32;
    damage @4 :Int32;
    range @5 :Float64;
    shape @6 :Shape;
    intervalTicks @7 :UInt32;  # Rounded up. intervalMs is exact.
    refund @8 :Int32;  # Percent of its cost that a retreat returns.
    intervalMs @9 :Float64;
  }

  enum Shape {
    circle @0;
    front @1;
    line @2;
  }

  struct EnemyKind {
    id @0 :UInt32;
    name @1 :Text;
    hp @2 :Int32;
    speed @3 :Float64;
    damage @4 :Int32;
    range @5 :Float64;
    intervalTicks @6 :UInt32;  # Rounded up. intervalMs is exact.
    intervalMs @7 :Float64;
  }
}

struct Snapshot {
  cost @0 :Int32;
  baseHp @1 :Int32;
  enemiesToCome @2 :UInt32;
  operators @3 :List(Operator);
  enemies @4 :List(Enemy);
  extension @5 :AnyPointer;
  script @6 :Script.Update;
}

struct Operator {
  id @0 :UInt32;
  kind @1 :UInt32;
  facing @2 :Grid.Direction;
  x @3 :Int32;
  y @4 :Int32;
  hp @5 :Int32;
}

struct Enemy {
  id @0 :UInt32;  # Its place in the level's list, from 1.
  kind @1 :UInt32;
  hp @2 :Int32;
  x @3 :Float32;
  y @4 :Float32;
}

struct Frame {
  state @0 :Snapshot;  # Replaces the last.
  events @1 :List(Event);
  extension @2 :AnyPointer;
  script @3 :Script.Update;
}

struct Event {
  kind @0 :Kind;
  id @1 :UInt32;  # The operator's or the enemy's.

  enum Kind {
    deploy @0;
    retreat @1;
    fall @2;  # Enemies killed an operator.
    kill @3;
    leak @4;
  }
}
