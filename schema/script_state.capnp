@0x9c2e7b15d8a4f603;
# What a room saves of its script.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::stored::script");

using Protocol = import "protocol.capnp";

struct State {
  image @0 :Data;  # room.state, room.secret and room.params, then each player's view and data.
  players @1 :List(Player);
  timers @2 :List(Timer);
  lastTimer @3 :Int64;
  random @4 :UInt64;
  isOpen @5 :Bool;
  isFinished @6 :Bool;
  openedHash @7 :Text;  # A service whose image has this hash need not be stored.
  timersPausedUntil @8 :Int64;  # The tick before which no timer runs.
}

struct Player {
  id @0 :UInt32;
  name @1 :Text;
  balances @2 :List(Protocol.Amount);
  dataHash @3 :Text;  # The hash of the data that the database has.
  isConnected @4 :Bool;
  displayName @5 :Text;
}

struct Timer {
  id @0 :Int64;
  due @1 :Int64;
  name @2 :Text;
  args @3 :Data;
  isFromOpen @4 :Bool;
}
