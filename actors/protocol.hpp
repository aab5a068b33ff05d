#pragma once

// Every actor's interface, and every message between actors.
//
// A login:   session -LoginRequest-> object manager -StoreLogin-> accounts -LoginStored-> object
// manager
//            -Admitted-> session
// A join:    session -Reserve-> accounts -Reserved-> session -Route-> shard -Route-> room
//            -Seated-> session
// A tick:    session -Submit-> room;  loop -TickDue-> room -Deliver-> sessions, -Persist-> journal
// A leave:   room -Unseated-> session -Locate-> reader -Located-> session, which attaches to
//            wherever it now belongs, as after a portal
// A crash:   link -Unseated-> session -Route-> shard, which holds it until the owner is marked dead
//            -Unseated-> session -FindRoomRequest-> reader -FindRoomReply-> session -Route-> shard
// A restore: shard -OpenRoom-> reader -Restore-> loader -RoomReady-> shard, which spawns the room
// A beat:    lease -ViewChanged-> the node's other actors;  reader -InboxRead-> shard -Obey-> room
// Mail:      room -Persist-> journal -Nudge-> the receiver's reader -InboxRead-> shard
//            -DeliverItems-> room
// A save:    journal -WriteCheckpoint-> room -Persist-> journal, before a commit that needs one
// A call:    session -CallRequest-> calls, then as mail, and back: journal -Nudge-> the caller's
//            reader -Obey-> calls -CallReply-> session
//
// Between a session and a room on different nodes stand the two nodes' links, each taking the
// messages of the actor on the far side. They exchange those in batches (link/batch.hpp).
//
// A link:    shard spawns one to dial, or the listener for a call -Linked-> shard -Greet-> link
//            -LinkLost-> shard -Unlink-> link

#include "actors/interfaces.hpp"
#include "actors/messages/login.hpp"
#include "actors/messages/mail.hpp"
#include "actors/messages/node.hpp"
#include "actors/messages/play.hpp"
