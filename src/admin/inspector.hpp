#pragma once

#include <map>
#include <mutex>

#include "room/machine.hpp"
#include "store/sql/histories.hpp"

namespace troupe::admin {

/// Loads content, and makes copies of rooms, from what the database has. It never touches a running
/// room. Any thread may use it.
class Inspector {
 public:
  explicit Inspector(const room::Registry& kinds) : kinds_(kinds) {}

  const room::Registry& kinds() const { return kinds_; }

  content::SharedBundle content(store::Database& db, const std::string& hash);
  content::SharedBundle current_content(store::Database& db);

  room::ContentSource contents(store::Database& db);

  /// A copy of the room, or of a sleeping service, at its last stored tick. Returns nothing if it
  /// has not run yet.
  std::optional<room::Machine> machine(store::Database& db, store::RoomId room);

  /// The whole room at its last stored tick, as the scene and the snapshot that a client would get.
  /// Returns nothing if it has not run yet.
  std::optional<Bytes> view(store::Database& db, store::RoomId room);

 private:
  const room::Registry& kinds_;
  std::mutex mutex_;
  std::map<std::string, content::SharedBundle> cached_content_;
};

}  // namespace troupe::admin
