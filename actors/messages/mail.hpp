#pragma once

#include "actors/interfaces.hpp"

/// The messages that carry mail and calls between the database and the node's actors.
namespace troupe::actors {

/// A commit has left orders or items for `node`, which need not wait for its next beat to read
/// them. One that is lost only costs that time.
struct InboxChanged {
  NodeId node = 0;
};

struct DeliverItems {
  store::InboxBatch items;
};

struct CallRequest {
  SessionActor session;
  std::uint32_t request = 0;
  std::string address;
  room::Call call;
};

/// Comes exactly once for each CallRequest.
struct CallReply {
  std::uint32_t request = 0;
  std::string refusal;  ///< The server's. If it is empty, `result` is the service's answer.
  room::Result result;
};

}  // namespace troupe::actors
