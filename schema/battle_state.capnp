@0xc097c98c9d5dab17;
# A battle between two ticks, as nodes store it. Clients never see it.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::stored::battle");

struct Battle {
  costMillionths @0 :Int64;
  baseHp @1 :Int32;
  entered @2 :UInt32;  # How many enemies have entered.
  lastOperatorSerial @3 :UInt32;
  endedAt @4 :Int64;   # It is 0 until the battle has ended.
  operators @5 :List(Operator);
  enemies @6 :List(Enemy);
  rosters @7 :List(Roster);
  extension @8 :AnyPointer;
  redeployedReadyAt @9 :Int64;  # New operators do not attack before this tick.
  script @10 :import "script_state.capnp".State;
  waited @11 :Int64;  # How many ticks the waves have waited for the first operator.
}

struct Roster {
  player @0 :UInt32;
  loadout @1 :import "protocol.capnp".Loadout;
}

struct Operator {
  id @0 :UInt32;
  kind @1 :UInt32;
  x @2 :Int32;
  y @3 :Int32;
  hp @4 :Int32;
  facing @5 :UInt8;
  readyAt @6 :Int64;
  remainderUs @7 :UInt32;  # How long before that tick its attack is due.
}

struct Enemy {
  # Its position is not stored, because it follows from the tick.

  number @0 :UInt32;
  hp @1 :Int32;
  readyAt @2 :Int64;
  remainderUs @3 :UInt32;  # How long before that tick its attack is due.
}
