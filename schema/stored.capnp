@0xfed72eb1f804d759;
# What the store keeps of a room: checkpoints, and the inputs between them.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::stored");

using Protocol = import "protocol.capnp";

const formatVersion :UInt16 = 2;

const oldestReplayableFormat :UInt16 = 2;
# Rooms had another random generator before it, so no kind's older journal can be replayed.

struct Checkpoint {
  format @0 :UInt16;
  kind @1 :Text;
  rulesVersion @2 :UInt32;  # Also that of the journal that follows it.
  stateVersion @3 :UInt32;
  blueprint @4 :Text;
  content @5 :Text;         # A hash.
  tickMs @6 :UInt32;
  seed @7 :UInt64;
  tick @8 :Int64;
  seats @9 :List(Seat);
  state @10 :AnyPointer;    # The kind's own.
  key @11 :Data;            # Of the random generator.
  isLocked @12 :Bool;
  delayedLeaves @13 :List(DelayedLeave);
  tickHz @14 :UInt8;
  room @15 :Int64;
  address @16 :Text;
  lastTransfer @17 :Int64;
  pendingTransfers @18 :List(PendingTransfer);
  delayedSettlement @19 :Protocol.Settlement;
}

struct PendingTransfer {
  id @0 :Int64;
  accounts @1 :List(Text);
}

struct DelayedLeave {
  player @0 :UInt32;
  remove @1 :Remove;
  deadline @2 :Int64;
  isKick @3 :Bool;
}

struct Seat {
  player @0 :UInt32;
  account @1 :Text;
  stay @2 :Int64;
  login @3 :Int64;
  connection @4 :Int64;
  lastInput @5 :UInt32;
  expires @6 :Int64;
  detachedAt @7 :Int64;
  isDisconnected @8 :Bool;
  displayName @9 :Text;
}

struct TickInputs {
  # A journal is a run of these messages, packed. Ticks without inputs are left out.

  tick @0 :Int64;
  inputs @1 :List(Input);
}

struct Input {
  player @0 :UInt32;
  serial @1 :Int64;   # The login of a play or a chat; the connection of an attach or a detach.
  number @2 :UInt32;

  union {
    play @3 :Data;    # One segment.
    chat @4 :Text;
    attach @5 :Attach;
    detach @6 :UInt32;       # The grace, in milliseconds.
    remove @7 :Remove;
    standing @8 :Standing;
    restart @9 :UInt32;      # The grace, in milliseconds.
    switchContent @10 :Text;
    inbox @12 :InboxItem;
  }

  isLate @11 :Bool;     # Of a play: a failure held it up.
  isMessage @13 :Bool;  # Of a play: it is a Message, and not the kind's Input.
}

struct InboxItem {
  id @0 :Int64;  # Of the call, the transfer, the opened room or the player.
  name @1 :Text;
  value @2 :Data;
  isMuted @3 :Bool;

  union {
    mail @4 :Text;              # The sender's address.
    undelivered @5 :Text;       # Where it was sent.
    call @6 :Text;              # The caller.
    transferResult @7 :Text;    # The refusal.
    openResult @8 :List(Text);  # The missing players.
    replaceData @9 :Void;
    replaceState @10 :Void;
  }

  displayName @11 :Text;  # Of a caller.
}

struct Attach {
  account @0 :Text;
  stay @1 :Int64;
  login @2 :Int64;
  entered @3 :Bool;
  standing @4 :Standing;
  avatar @5 :Data;
  awayMs @6 :Int64;
  way @7 :Way;
  data @8 :Data;
  displayName @9 :Text;
}

struct Standing {
  exp @0 :Int64;
  loadout @1 :Protocol.Loadout;
  balances @2 :List(Protocol.Amount);
}

struct Remove {
  reason @0 :Text;
  destination @1 :Int64;
  way @2 :Way;
}

struct Way {
  byPortal @0 :Bool;
  hasArrival @1 :Bool;
  x @2 :Int32;
  y @3 :Int32;
  isReturn @4 :Bool;
  isNewInstance @5 :Bool;
}

struct NodeProgress {
  # How far each of a node's rooms has run. It spares a quiet room a journal row.

  rooms @0 :List(Room);

  struct Room {
    id @0 :Int64;
    tick @1 :Int64;
    load @2 :UInt32;
  }
}

struct History {
  # A room's recent past, complete with its content: the file that `troupe replay` reads.

  format @0 :UInt16;
  room @1 :Int64;
  lastTick @2 :Int64;
  checkpoints @3 :List(Mark);
  journal @4 :Data;
  contents @5 :List(Data);

  struct Mark {
    checkpoint @0 :Data;
    followsGap @1 :Bool;  # The journal does not lead to it.
  }
}
