@0xd56c97d2becedda9;
# What the links of two nodes send each other, over TLS. Each Batch is not packed, and comes after
# its length in bytes, which is a little-endian UInt32.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::peer");

using Stored = import "stored.capnp";

struct Batch {
  # Nothing is lost while a connection lasts. When it ends, sessions attach to their rooms again.

  union {
    items @0 :List(Item);  # Sent at least once a second, even if it is empty.
    hello :group {         # Each side's first message. The node with the higher id connects.
      from @1 :Int64;
      to @2 :Int64;
    }
    farewell @3 :Void;     # The database has the receiver marked as dead.
  }
}

struct Item {
  attachId @0 :UInt64;

  union {
    # From a session to a room.
    input @1 :Stored.Input;
    route :group {
      room @2 :Int64;
      input @3 :Stored.Input;
      refusedUpTo @13 :Int64 = -1;  # Negative if the session does not know.
    }
    resync @4 :UInt32;  # The player.
    gameInputs @19 :GameInputs;  # Several game inputs, in place of one `input` for each.

    # From a room to sessions.
    frames @5 :Frames;
    seated :group {
      epoch @6 :UInt32;
      tickMs @7 :UInt32;
      players @8 :UInt32;
      node @9 :Text;
      rewoundEpoch @14 :UInt32;
      lastInput @15 :UInt32;
      tickHz @17 :UInt8;
    }
    atPortal :group {
      destination @10 :Text;
      entry @11 :Stored.EntryContext;
    }
    unseated @12 :Int64;  # The room's new owner, or 0.

    inboxChanged @18 :Void;  # A wake-up: the database has new commands or mail for the receiver.
  }

  hasNoRoute @16 :Bool;  # With `unseated` 0: the room is not here, and the visit may go on.
}

struct GameInputs {
  struct Entry {
    attachId @0 :UInt64;
    login @1 :Int64;
    player @2 :UInt32;
    number @3 :UInt32;
    words @4 :UInt32;  # The length of its part of `bodies`, in words.
    isLate @5 :Bool;
    isMessage @6 :Bool;
  }

  entries @0 :List(Entry);
  bodies @1 :Data;
}

struct Frames {
  # A slice of `bytes` is a UInt64, with the offset in its lower half and the size in its upper half.

  bytes @0 :Data;
  chatSize @1 :UInt32;  # The chat comes first in `bytes`.
  deliveries @2 :List(Delivery);
  scene @3 :Scene;  # Present only if a delivery needs it.
  views @4 :List(UInt64);  # Slices.
  extras @5 :List(Extra);
}

const keptSceneCount :UInt8 = 64;

struct Scene {
  # The receiver keeps the last `keptSceneCount` bodies that came with an id other than 0.

  room @0 :UInt64;
  epoch @1 :UInt32;
  tick @2 :UInt64;
  id @3 :UInt64;
  words @4 :UInt32;
  packed @5 :Data;  # Left out if the receiver has kept it.
}

struct Delivery {
  # There is one for every player in every tick, so it holds only what most players need. The rest
  # is in an Extra.

  attachId @0 :UInt64;
  ack @1 :UInt32;
  view @2 :UInt16;  # An index into `views`. No room has more players than this can count.
  hasAck @3 :Bool;
  hasScene @4 :Bool;
  isMalformed @5 :Bool;
}

struct Extra {
  delivery @0 :UInt32;  # An index into `deliveries`.
  lastRefused @1 :UInt32;
  own @2 :UInt64;       # A slice.
}
