@0xfed72eb1f804d759;
# What the database keeps of a room: checkpoints, and the inputs between them.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::stored");

using Protocol = import "protocol.capnp";

const formatVersion :UInt16 = 2;

const oldestReplayableFormat :UInt16 = 2;
# Older formats had another random generator, so their journals cannot be replayed.

struct Checkpoint {
  format @0 :UInt16;
  kind @1 :Text;
  rulesVersion @2 :UInt32;  # It also applies to the journal after this checkpoint.
  stateVersion @3 :UInt32;
  blueprint @4 :Text;
  content @5 :Text;         # The content's hash.
  tickMs @6 :UInt32;
  seed @7 :UInt64;
  tick @8 :Int64;
  seats @9 :List(Seat);
  state @10 :AnyPointer;    # What the kind's Simulation::save() wrote.
  key @11 :Data;            # The key of the room's random generator.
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
  visit @2 :Int64;
  login @3 :Int64;
  connection @4 :Int64;
  lastInput @5 :UInt32;
  expires @6 :Int64;
  detachedAt @7 :Int64;
  isDisconnected @8 :Bool;
  displayName @9 :Text;
}

struct TickInputs {
  # A journal is a series of these messages, each packed. Ticks without inputs are left out.

  tick @0 :Int64;
  inputs @1 :List(Input);
}

struct Input {
  player @0 :UInt32;
  serial @1 :Int64;   # For `play` and `chat`, the login. For `attach` and `detach`, the connection.
  number @2 :UInt32;  # The input sequence number, for `play` and `chat`.

  union {
    play @3 :Data;    # A game input, as one Cap'n Proto segment.
    chat @4 :Text;
    attach @5 :Attach;
    detach @6 :UInt32;       # The grace period, in milliseconds.
    remove @7 :Remove;
    accountState @8 :AccountState;
    restart @9 :UInt32;      # The grace period, in milliseconds.
    switchContent @10 :Text;
    inbox @12 :InboxItem;
  }

  isLate @11 :Bool;     # For `play`: a failure delayed it.
  isMessage @13 :Bool;  # For `play`: it is a Message, and not the kind's Input.
}

struct InboxItem {
  id @0 :Int64;  # The id of the call, the transfer, the opened room or the player.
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

  displayName @11 :Text;  # For `call`: the caller's display name.
}

struct Attach {
  account @0 :Text;
  visit @1 :Int64;
  login @2 :Int64;
  entered @3 :Bool;
  accountState @4 :AccountState;
  avatar @5 :Data;
  awayMs @6 :Int64;
  entry @7 :EntryContext;
  data @8 :Data;
  displayName @9 :Text;
}

struct AccountState {
  unused @0 :Int64;  # Release 0.1.0 wrote the balance "exp" here.
  loadout @1 :Protocol.Loadout;
  balances @2 :List(Protocol.Amount);
}

struct Remove {
  reason @0 :Text;
  destination @1 :Int64;
  entry @2 :EntryContext;
}

struct EntryContext {
  byPortal @0 :Bool;
  hasArrival @1 :Bool;
  x @2 :Int32;
  y @3 :Int32;
  isReturn @4 :Bool;
  isNewInstance @5 :Bool;
}

struct NodeProgress {
  # The tick that each of a node's rooms has reached. With this, a room without inputs needs no
  # journal row.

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
  checkpoints @3 :List(Entry);
  journal @4 :Data;
  contents @5 :List(Data);

  struct Entry {
    checkpoint @0 :Data;
    followsGap @1 :Bool;  # Some of the ticks before it are missing from the journal.
  }
}
