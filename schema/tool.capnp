@0xe3beb667a2ede7bf;
# A schema with which the `capnp` tool can encode and decode a world's messages. It has the layout
# of protocol.capnp, with a world's types in place of each AnyPointer. No program needs this file.

using Protocol = import "protocol.capnp";
using World = import "world.capnp";

struct ClientMessage {
  request @0 :UInt32;

  union {
    input @1 :Input;
    login @2 :Protocol.Login;
    listRooms @3 :Protocol.ListRooms;
    create @4 :Protocol.RoomName;
    joinByName @5 :Protocol.RoomName;
  }
}

struct Input {
  number @0 :UInt32;
  room @1 :UInt64;

  union {
    play @2 :World.Input;
    chat @3 :Text;
  }
}

struct ServerMessage {
  request @0 :UInt32;

  union {
    frame @1 :RoomData(World.Frame);
    ack @2 :UInt32;
    refusal @3 :Protocol.Refusal;
    welcome @4 :Protocol.Welcome;
    joined @5 :Protocol.Joined;
    scene @6 :RoomData(World.Scene);
    snapshot @7 :RoomData(World.Snapshot);
  }
}

struct RoomData(Body) {
  room @0 :UInt64;
  epoch @1 :UInt32;
  tick @2 :UInt64;
  body @3 :Body;
}
