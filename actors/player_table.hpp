#pragma once

#include <unordered_map>

#include "troupe/core.hpp"

namespace troupe::actors {

/// The object manager's table of players by id. It refuses the id of any other type of object, such
/// as a monster, since those belong to their rooms.
template <class Player>
class PlayerTable {
 public:
  /// Replaces any player with that id. Returns false for an id of another type.
  bool add(ObjectId id, Player player) {
    if (type_of(id) != ObjectType::player) return false;
    players_.insert_or_assign(id, std::move(player));
    return true;
  }

  const Player* find(ObjectId id) const {
    const auto found = players_.find(id);
    return found == players_.end() ? nullptr : &found->second;
  }

  bool remove(ObjectId id) { return players_.erase(id) > 0; }

 private:
  std::unordered_map<ObjectId, Player> players_;
};

}  // namespace troupe::actors
