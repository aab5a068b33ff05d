#pragma once

// How the actors work together. interfaces.hpp lists the actors and the messages that each accepts,
// and messages/ defines those messages. Each step below reads: sender -> receiver, and the message.
//
// A login (messages/login.hpp)
//
//   session -> admission          LoginRequest   waits its turn; a token is checked here
//   admission -> object manager   AddPlayer
//   object manager -> logins      StoreLogin     many logins share one transaction
//   logins -> object manager      LoginStored    the player can now be found by its id
//   object manager -> session     LoginReply
//
// A join (messages/travel.hpp)
//
//   session -> joins              ReserveRequest   the database reserves a seat
//   joins -> session              ReserveReply     names the room and its owner
//   session -> shard -> room      RouteToRoom      an attach, which brings the avatar
//   room -> session               Attached         the client is told `joined`
//
// A cast and its damage (messages/tick.hpp)
//
//   socket -> session             the client's bytes, in Session::on_bytes()
//   session -> room               SubmitInput    the room keeps it for its next tick
//   loop -> room                  TickDue        the rules run, and begin the cast
//   room -> each session          DeliverFrame   has the cast, and the acknowledgement
//   room -> journal               StoreRecord    the tick's inputs wait for the next commit
//   loop -> room                  TickDue        in a later tick, the cast lands
//   room -> each session          DeliverFrame   has the damage, and any death
//
// The reward for a kill (messages/room.hpp)
//
//   room -> journal               StoreRecord      has the reward, which waits for a checkpoint
//   journal -> room               WriteCheckpoint  when the next commit is due
//   room -> journal               StoreRecord      has the checkpoint; one commit stores both
//   journal -> room               RecordStored     has the player's new balances
//   room -> session               DeliverFrame     in the next tick, announces the reward
//
// If the session and the room are on different nodes, each talks to its own node's link in place of
// the other. The two links exchange these messages in batches (link/batch.hpp).
//
// A takeover, after the node that owned a room has died
//
//   On each gateway (messages/link.hpp, messages/node.hpp, messages/travel.hpp):
//   link -> session               Detached          the link is lost
//   link -> shard                 LinkLost          the shard tries the other node's port
//   session -> shard              RouteToRoom       the shard holds it while the link is down
//   shard -> lease                PeerRefused       that port refuses connections
//   lease -> all                  ViewChanged       the database has the node marked dead
//   shard -> session              Detached          there is no route
//   session -> reader             FindRoomRequest   waits until a janitor has chosen a new owner
//   reader -> session             FindRoomReply     names the new owner
//   session -> shard              RouteToRoom       goes on to the shard of the new owner
//
//   On one node, the ViewChanged makes the janitor store a new owner for each room.
//
//   On the new owner (messages/inbox.hpp, messages/room.hpp):
//   reader -> shard               InboxRead         names the room, unless an attach came first
//   shard -> reader               ReadRoom          the reader reads the checkpoint and the journal
//   reader -> loader              RestoreRoom       the loader replays the journal
//   loader -> shard               RoomReady         the shard spawns the room
//   room -> journal               StoreRecord       marks the room as running
//   shard -> room                 RouteToRoom       each attach that has waited for the room
//   room -> session               Attached          says which inputs the room has
//   session -> room               SubmitInput       for each input that the crash has undone
//
//   A client whose gateway has died resumes on another node. That is a login, after which the new
//   session asks the reader for the room with a LocateRequest, and attaches.
//
// A move (messages/room.hpp)
//
//   shard -> room                 MoveRoom
//   room -> journal               StoreRecord    has a last checkpoint, and gives the room away
//   journal -> room               RecordStored   names the new owner
//   room -> each session          Detached       names it too, so the session attaches there
//
// Mail and calls (messages/inbox.hpp)
//
//   room -> journal               StoreRecord    the commit adds the mail to the receiver's inbox
//   journal -> receiver's reader  InboxChanged   by way of the shard and the links, if need be
//   reader -> shard               InboxRead
//   shard -> room                 DeliverItems
//
//   session -> calls              CallRequest    reaches the service in the same way as mail
//   reader -> calls               RunCommand     has the service's answer
//   calls -> session              CallReply

#include "actors/interfaces.hpp"
#include "actors/messages/inbox.hpp"
#include "actors/messages/link.hpp"
#include "actors/messages/login.hpp"
#include "actors/messages/node.hpp"
#include "actors/messages/room.hpp"
#include "actors/messages/tick.hpp"
#include "actors/messages/travel.hpp"
