#pragma once

#include <map>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// What operators are told of the nodes that have died, and of where their rooms went.
namespace troupe::store {

/// These numbers are stored.
enum class DeathCause : std::uint8_t {
  none = 0,  ///< It is alive, or it stopped cleanly.
  lease_stopped = 1,
  restarted = 2,  ///< It was started again before any other node had noticed its death.
  cannot_store = 3,
};

/// Returns a clause such as "its lease stopped".
const char* explain(DeathCause cause);

struct NodeDeath {
  NodeId node = 0;
  std::string name;
  std::int64_t generation = 0;
  DeathCause cause{};
  std::int64_t last_seen_at = 0;
  std::int64_t waiting_rooms = 0;                   ///< Those that no other node has taken yet.
  std::map<std::string, std::int64_t> taken_rooms;  ///< By the name of the node that took them.
};

/// The newest 20 deaths that no operator has dismissed. They last as long as the dead nodes' rows.
std::vector<NodeDeath> list_deaths(Database& db);

/// Dismisses the deaths of the node's generations up to this one. Returns whether the node has any
/// such death, dismissed or not. It commits.
bool dismiss_deaths(Database& db, const std::string& name, std::int64_t last_generation);

/// Notes which rooms one transaction gives new owners, for operators.
class TakeoverLog {
 public:
  /// `room` has its new owner. `dead_owner` is 0 if the room's last node had stopped cleanly.
  void add(NodeId dead_owner, const Room& room);

  /// Adds them to the deaths and to the log in the caller's transaction, with one round trip.
  void store(Database& db, std::int64_t now) const;

 private:
  /// The rooms' names, by their dead owner and their new one.
  std::map<std::pair<NodeId, NodeId>, std::vector<std::string>> rooms_;
};

}  // namespace troupe::store
