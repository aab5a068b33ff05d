#pragma once

#include "actors/interfaces.hpp"

/// The messages that carry mail, calls and commands between the database and the node's actors.
namespace troupe::actors {

/// A commit has left commands or inbox items for `node`, so it should read them now. If this
/// message is lost, the node finds them with its next heartbeat.
struct InboxChanged {
  NodeId node = 0;
};

/// What the database has waiting for the rooms of `owner`. Each command and each item comes once.
struct InboxRead {
  NodeId owner = 0;
  std::vector<RoomId> rooms_to_open;  ///< The node has been given these, as in a takeover.
  std::vector<store::Command> commands;
  std::vector<store::InboxBatch> items;
};

/// Gives a room the new items of its inbox.
struct DeliverItems {
  store::InboxBatch items;
};

/// A command from the database, such as a kick or a move, for the actor that carries it out.
struct RunCommand {
  store::Command command;
};

// The object manager turns a command about a player into one of these, or into a Disconnect.

struct SendToClient {
  std::shared_ptr<const Bytes> messages;  ///< They are encoded and framed already.
};

/// The game has opened a room for the player, so the account has a seat that the session has not
/// asked for.
struct SeatAssigned {};

/// The session refuses its player's chat for this long.
struct Mute {
  std::chrono::milliseconds length{};
};

// A client's call to a service.

struct CallRequest {
  SessionActor session;
  std::uint32_t request = 0;  ///< The client's number for the call.
  std::string address;
  room::Call call;
};

/// Comes exactly once for each CallRequest.
struct CallReply {
  std::uint32_t request = 0;
  std::string refusal;  ///< The server's reason. If it is empty, `result` is the service's answer.
  room::Result result;
};

}  // namespace troupe::actors
