@0xd56c97d2becedda9;
# What the links of two nodes say to each other.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::peer");

using Stored = import "stored.capnp";

struct Batch {
  from @0 :Int64;
  to @1 :Int64;

  conversation @2 :UInt64;
  # Within a conversation nothing is lost. When one ends, sessions attach to their rooms anew.

  received @3 :UInt64;  # Bytes that the sender has taken in this conversation.

  union {
    items @4 :List(Item);
    hello @5 :Void;     # From the node with the higher id: starts a conversation.
    welcome @6 :Void;
    reset @7 :Void;     # Ends it.
    farewell @8 :Void;  # The store has the receiver as dead.
  }
}

struct Item {
  ticket @0 :UInt64;

  union {
    # From a session to a room.
    input @1 :Stored.Input;
    route :group {
      room @2 :Int64;
      input @3 :Stored.Input;
    }
    resync @4 :UInt32;  # The player.

    # From a room to sessions.
    frames @5 :Frames;
    seated :group {
      epoch @6 :UInt32;
      tickMs @7 :UInt32;
      players @8 :UInt32;
      node @9 :Text;
    }
    atPortal :group {
      destination @10 :Text;
      way @11 :Stored.Way;
    }
    unseated @12 :Int64;  # The room's new owner, or 0.
  }
}

struct Frames {
  bytes @0 :Data;
  chatSize @1 :UInt32;  # The chat comes first in `bytes`.
  deliveries @2 :List(Delivery);
}

struct Delivery {
  # A slice of `bytes` is its offset, with its size in the upper half.

  ticket @0 :UInt64;
  scene @1 :UInt64;
  view @2 :UInt64;
  own @3 :UInt64;
  ack @4 :UInt32;
  hasAck @5 :Bool;
  isMalformed @6 :Bool;
}
