#pragma once

#include "actors/interfaces.hpp"

/// The messages that carry mail and calls between the database and the node's actors.
namespace troupe::actors {

/// A commit has left orders or items for `node`, which need not wait for its next beat to read
/// them. One that is lost only costs that time.
struct Nudge {
  NodeId node = 0;
};

struct TakeItems {
  store::ItemsForRoom items;
};

struct CallService {
  SessionActor session;
  std::uint32_t request = 0;
  std::string address;
  room::Call call;
};

/// Comes exactly once for each CallService.
struct CallEnded {
  std::uint32_t request = 0;
  std::string refusal;  ///< The server's. If it is empty, `result` is the service's answer.
  room::Result result;
};

}  // namespace troupe::actors
