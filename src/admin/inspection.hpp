#pragma once

#include <map>
#include <mutex>

#include "room/machine.hpp"
#include "store/sql/histories.hpp"

namespace troupe::admin {

/// Looks into content and rooms from what the store has. Any thread may use it.
class Inspector {
 public:
  explicit Inspector(const room::Registry& kinds) : kinds_(kinds) {}

  const room::Registry& kinds() const { return kinds_; }

  content::SharedBundle content(store::Database& db, const std::string& hash);
  content::SharedBundle current_content(store::Database& db);

  room::ContentSource contents(store::Database& db);

  /// A copy of the room, or of a sleeping service, at its last stored tick. None if it has not run.
  std::optional<room::Machine> machine(store::Database& db, store::RoomId room);

  /// The whole room at its last stored tick: a scene and a snapshot, as a client gets them.
  /// None if it has not run.
  std::optional<Bytes> view(store::Database& db, store::RoomId room);

 private:
  const room::Registry& kinds_;
  std::mutex mutex_;
  std::map<std::string, content::SharedBundle> recent_;
};

}  // namespace troupe::admin
