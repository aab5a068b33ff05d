#pragma once

#include "actors/interfaces.hpp"

/// The messages that start, store, move and end a room.
///
/// A node that was marked dead rejoins the cluster under a new id. So several of these name the
/// `owner` that they are meant for, and one that names an earlier id is ignored.
namespace troupe::actors {

// Starting a room. A new room, a move and a takeover all take these steps.

/// Asks for all that the database has of a room. The shard then gets a RoomReady or a RoomMissing.
struct ReadRoom {
  NodeId owner = 0;
  RoomId room = 0;
};

/// Asks the loader to build the room's machine from what was read.
struct RestoreRoom {
  store::StoredRoom stored;
  content::SharedBundle current_content;
  std::shared_ptr<const Bytes> archive;  ///< Set if the room uses other content than that.
};

/// All that a room actor starts with.
struct RoomReady {
  store::Room row;
  /// Null if the room cannot run here. Its first record then closes it or gives it away.
  std::shared_ptr<room::Machine> machine;
  std::vector<room::Input> first_inputs;
  store::RoomRecord first_record;
  bool is_under_suspicion = false;    ///< See store/services.hpp.
  content::SharedBundle new_content;  ///< If it is set, the room's first tick switches to it.
};

/// The room has ended, belongs to another node, or could not be read.
struct RoomMissing {
  NodeId owner = 0;
  RoomId room = 0;
};

// Storing what a room does.

struct StoreRecord {
  NodeId owner = 0;
  store::RoomRecord record;
  RoomActor room;  ///< Set in the room's first record. The journal sends its receipts there.
};

/// Takes the place of a StoreRecord for rooms whose tick had no inputs and no consequences.
struct StoreProgress {
  NodeId owner = 0;
  std::vector<store::RoomProgress> rooms;
};

/// Tells a room what the database has done with its records.
struct RecordStored {
  store::CommitReceipt receipt;
};

/// The journal cannot store the room's records until the room has written a checkpoint.
struct WriteCheckpoint {
  /// True if the checkpoint only goes with one commit. False if the room's waiting journal was
  /// dropped, so that its history must start again.
  bool is_interim = false;
};

// Changing and ending a room.

/// Offers a room the cluster's new content.
struct UseContent {
  content::SharedBundle content;
};

struct MoveRoom {
  NodeId to = 0;  ///< 0 stands for the least loaded node.
};

/// The room's code has not returned. The journal stores the room as failed, and the node exits.
struct RoomStuck {
  RoomId room = 0;
};

/// The node has been marked dead, so the room must stop without storing anything more.
struct AbandonRoom {};

/// The room no longer runs on this node.
struct RoomEnded {
  NodeId owner = 0;
  RoomId room = 0;
};

}  // namespace troupe::actors
