@0xc9476ab433ca0a51;
# The messages between a client and a node. Each comes after its length in bytes, which is a
# little-endian UInt32. Clients send plain messages. Nodes send packed ones, unless asked not to.
# An AnyPointer holds a struct that the room's kind defines, as in world.capnp and battle.capnp.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("troupe::wire");

const protocolVersion :UInt16 = 1;

struct ClientMessage {
  request @0 :UInt32;  # Any number but 0. The answer repeats it. Inputs have none.

  union {
    input @1 :Input;
    login @2 :Login;            # The first message. Answered by `welcome` or `goodbye`.
    listRooms @3 :ListRooms;    # Answered by `rooms`.
    create @4 :RoomName;        # Opens a new room and enters it. Answered by `joined`.
    joinByName @5 :RoomName;    # Enters a public room of that name, or opens one if none has a seat.
    joinById @6 :UInt64;
    leave @7 :Void;             # Answered by `left`.
    ping @8 :Void;              # Answered by `pong`.
    resync @9 :Void;            # Asks for a `snapshot`, which follows the frames of its tick.
    call @11 :Call;             # Asks a service. Answered by `answer`.
    movedToUdp @12 :Void;       # Answers the node's `movedToUdp`. The client now sends by UDP.
  }

  ticket @10 :Text;  # With a create or a join, for a room that needs one from the game's backend.
}

struct Login {
  version @0 :UInt16;
  plain @1 :Bool;  # Asks for messages that are not packed.

  union {
    guest @2 :Text;  # An account's name.
    token @3 :Text;  # A signed JWT, whose subject names the account.
    resume :group {
      account @4 :Text;
      secret @5 :Data;  # From `welcome`.
      room @6 :UInt64;  # The room that the client was in, or 0.
      lastLeft @7 :UInt64;  # The room of the last `left` in this login, or 0.
    }
  }

  udp @8 :Bool;  # Asks for `welcome.udp`.

  keepsScenes @9 :Bool;          # Asks for `keepScene` and `keptScene`.
  keptScenes @10 :List(UInt64);  # The ids of the scenes that the client has, oldest first.
}

struct Input {
  # Keep each input until it is acknowledged, and send it again after a resume, once `joined`
  # has come. A room accepts each number only once. After leaving the room, discard the rest.

  number @0 :UInt32;  # The input sequence number. It rises within a login, from 1.
  room @1 :UInt64;

  union {
    play @2 :AnyPointer;  # The kind's Input.
    chat @3 :Text;
    message @4 :Message;  # For the room's script.
  }
}

struct Message {
  name @0 :Text;
  value @1 :Data;  # MessagePack. Empty for nil.
}

struct Call {
  address @0 :Text;  # A service's name, or name/key.
  message @1 :Message;
}

struct RoomName {
  name @0 :Text;
  blueprint @1 :Text;  # A row of the content's room list. If empty, the one called `name`.
}

struct ListRooms {
  after @0 :UInt64;  # Lists public rooms with higher ids, a page at a time.
}

struct ServerMessage {
  request @0 :UInt32;  # The request that this answers, or 0.

  union {
    frame @1 :RoomData;     # The kind's Frame: what changed in a tick. A tick can have several.
    ack @2 :UInt32;         # The room has taken the inputs up to this number. Ends its tick.
    refusal @3 :Refusal;
    welcome @4 :Welcome;
    joined @5 :Joined;      # A scene, a snapshot and an ack follow.
    scene @6 :RoomData;     # The kind's Scene: the map and stats. A snapshot follows.
    snapshot @7 :RoomData;  # The kind's Snapshot: all that the player sees.
    left @8 :Left;
    chat @9 :Chat;
    reward @10 :Reward;     # Sent once it is stored.
    settlement @11 :Settlement;
    rooms @12 :RoomList;
    pong @13 :Void;
    goodbye @14 :Goodbye;   # The last message of a connection.
    announcement @15 :Text; # From an operator, to every player.
    message @16 :RoomMessage;
    answer @17 :Answer;
    movedToUdp @18 :Void;   # The node's next message comes by UDP.
    keepScene @19 :UInt64;  # Keep the body of the `scene` that follows, under this id.
    keptScene @20 :KeptScene;  # In place of a `scene` whose body the client has.
  }
}

const keptSceneCount :UInt8 = 8;  # A client keeps only this many scenes: the last that it was told to keep.

struct KeptScene {
  room @0 :UInt64;
  epoch @1 :UInt32;
  tick @2 :UInt64;
  id @3 :UInt64;
}

struct RoomMessage {
  room @0 :UInt64;  # The player's room, or 0 if it comes from elsewhere.
  name @1 :Text;
  value @2 :Data;
}

struct Answer {
  # The answer to a call, or to an input's message. The latter comes before that input's `ack`.

  input @0 :UInt32;  # 0 for a call.
  value @1 :Data;
  refusal @2 :Text;  # The game's reason. Empty unless it refused.
}

struct RoomData {
  room @0 :UInt64;
  epoch @1 :UInt32;  # Rises when the room changes nodes.
  tick @2 :UInt64;
  body @3 :AnyPointer;
}

struct Refusal {
  reason @0 :Text;  # A name, such as "roomFull" or "onCooldown".
  input @1 :UInt32; # The input refused, or 0. A move that had to wait is refused after its ack.
}

struct Welcome {
  account @0 :Text;
  player @1 :UInt32;          # The player's object id.
  resumeSecret @2 :Data;
  profile @3 :Profile;
  room @4 :UInt64;            # The room that holds the player already, or 0. `joined` follows.
  node @5 :Text;
  gateways @6 :List(Address); # Where to resume if this connection is lost.
  heartbeatMs @7 :UInt32;     # A client that is silent for this long is disconnected.
  maxMessageBytes @8 :UInt32; # A client that sends a longer message is disconnected.
  udp @9 :UdpOffer;           # Only if the login asked for it, and the node has UDP on.
  maxChatBytes @10 :UInt32;   # A longer chat line, in UTF-8, is refused with `badChat`.
  displayName @11 :Text;      # What other players see in place of `account`. Empty if none.
}

struct UdpOffer {
  # What a client needs to move this connection to UDP. It is valid while the connection lasts.

  host @0 :Text;  # If empty, the IP address that the client is connected to.
  port @1 :UInt16;
  connection @2 :UInt64;
  clientKey @3 :Data;  # 32 bytes, which encrypt the client's datagrams.
  nodeKey @4 :Data;    # 32 bytes, which encrypt the node's datagrams.
}

struct Address {
  host @0 :Text;
  port @1 :UInt16;  # For TCP. WebSocket is on the next port.
}

struct Profile {
  level @0 :UInt32;
  balances @1 :List(Amount);  # "exp", "gold" and whatever else the content pays.
  lastRoom @2 :Text;          # The blueprint of the last world that the player left.
  loadout @3 :Loadout;
}

struct Loadout {
  # What the game's backend lets the player use. Where a list is absent, the content decides.

  skills @0 :List(UInt32);
  operators @1 :List(UInt32);
}

struct Amount {
  name @0 :Text;
  amount @1 :Int64;
}

struct Joined {
  # The node sends it again, without a request, after a resume, a portal and a room's move to another node.

  room @0 :RoomInfo;
  epoch @1 :UInt32;
  tickMs @2 :UInt32;
  seed @3 :UInt64;  # Always 0: a room's random numbers are secret.
  node @4 :Text;  # The node that runs the room.

  stay @5 :UInt64;          # Numbers the visit. It changes each time the player enters any room.
  rewoundEpoch @6 :UInt32;  # Inputs first sent in an earlier epoch than this are not sent again.
  tickHz @7 :UInt8;         # If it is not 0, it is the exact rate, and `tickMs` is rounded.
}

struct RoomInfo {
  id @0 :UInt64;
  name @1 :Text;
  blueprint @2 :Text;
  kind @3 :Text;
  players @4 :UInt32;
  capacity @5 :UInt32;
}

struct RoomList {
  rooms @0 :List(RoomInfo);
  more @1 :Bool;
  blueprints @2 :List(RoomInfo);  # What can be opened. These have no id.
}

struct Left {
  room @0 :UInt64;
  reason @1 :Text;
}

struct Chat {
  player @0 :UInt32;
  name @1 :Text;  # The account.
  text @2 :Text;
  displayName @3 :Text;  # To show in place of `name`. Empty if none.
}

struct Reward {
  # Also comes when the backend changes the profile. A debit has negative amounts.

  items @0 :List(Amount);
  profile @1 :Profile;  # With the items added.
}

struct Settlement {
  room @0 :UInt64;
  result @1 :Text;  # "win" or "lose" in a battle.
  score @2 :Int64;
  seconds @3 :UInt32;
  rewards @4 :List(Amount);
}

struct Goodbye {
  reason @0 :Text;
  detail @1 :Text;            # For people.
  resumable @2 :Bool;         # The login is still valid: resume it, on another gateway if there is one.
  gateways @3 :List(Address);
}
