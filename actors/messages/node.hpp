#pragma once

#include "actors/interfaces.hpp"

/// The messages that open, store and move rooms, and keep the node in its cluster.
namespace troupe::actors {

// A room's life.

struct OpenRoom {
  NodeId owner = 0;
  RoomId room = 0;
};

struct RestoreRoom {
  store::StoredRoom stored;
  content::SharedBundle current_content;
  std::shared_ptr<const Bytes> archive;  ///< If the room needs other content.
};

/// A room that is ready to run, or whose first record already ends it here.
struct RoomReady {
  store::Room row;
  std::shared_ptr<room::Machine> machine;  ///< Null if it will not run.
  std::vector<room::Input> first_inputs;
  store::RoomRecord first_record;
  bool is_under_suspicion = false;    ///< See store/services.hpp.
  content::SharedBundle new_content;  ///< If it is set, the room's first tick switches to it.
};

struct RoomMissing {
  NodeId owner = 0;
  RoomId room = 0;
};

struct TickDue {};

struct StoreRecord {
  NodeId owner = 0;
  store::RoomRecord record;
  RoomActor room;  ///< Set in the room's first record. It gets the receipts.
};

/// Stands in for the Persist of rooms whose tick had no inputs and no consequences.
struct StoreProgress {
  NodeId owner = 0;
  std::vector<store::RoomProgress> rooms;
};

struct RecordStored {
  store::CommitReceipt receipt;
};

struct UseContent {
  content::SharedBundle content;
};

struct MoveRoom {
  NodeId to = 0;  ///< 0 for the least loaded node.
};

/// What the room has done cannot be stored until it writes a checkpoint.
struct WriteCheckpoint {
  bool is_interim = false;  ///< It is for one commit. Otherwise the room's journal was dropped.
};

/// The room's code has not returned. It is stored as failed, and the node then ends itself.
struct RoomStuck {
  RoomId room = 0;
};

/// The node has lost its lease, so the room is another's now.
struct AbandonRoom {};

struct RoomEnded {
  NodeId owner = 0;
  RoomId room = 0;
};

// A node's life.

/// Follows each beat of the lease.
struct ViewChanged {
  SharedClusterView view;
};

/// What the database has waiting for the rooms of `owner`. Each order and item comes once.
struct InboxRead {
  NodeId owner = 0;
  std::vector<RoomId> rooms_to_open;
  std::vector<store::Command> commands;
  std::vector<store::InboxBatch> items;
};

/// These two follow each periodic commit.
struct RoomLoads {
  std::vector<store::RoomProgress> rooms;
};

struct JournalStatus {
  bool can_store = true;
  std::int64_t rooms = 0;
  std::int64_t seats = 0;
  std::int64_t load = 0;
  bool has_stored_a_room = false;  ///< Since the last status.
};

/// The link to the peer broke, and its port then refused a connection.
struct PeerRefused {
  NodeId peer = 0;
};

struct LoadContent {
  Bytes archive;
};

struct ContentLoaded {
  content::SharedBundle content;
};

struct RulesMissing {
  store::MissingRules rules;
};

/// The store, or a peer that has read it, has this generation of the node as dead.
struct NodeFenced {
  NodeId node = 0;
};

/// The shard has dropped all that belonged to the dead generation.
struct RejoinCluster {
  NodeId node = 0;
};

/// Drain, then leave the cluster.
struct StopNode {};

/// The node is empty. It stores its last logouts, and then marks itself dead.
struct LeaveCluster {};

// A link's life.

/// The peer has proved its certificate and said who it is, and whom it means to reach.
struct LinkOpened {
  LinkActor link;
  NodeId peer = 0;
  NodeId self = 0;
};

/// The shard takes the link as its way to the peer.
struct AcceptLink {
  std::string peer_name;
};

struct LinkLost {
  LinkActor link;
  NodeId peer = 0;           ///< 0 if the caller never said.
  bool was_refused = false;  ///< The peer's port was open, but no hello came.
};

struct CloseLink {
  bool peer_is_dead = false;
};

// From an actor, or its loop, to itself.

struct Alarm {};
struct Flush {};

}  // namespace troupe::actors
