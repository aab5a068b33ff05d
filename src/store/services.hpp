#pragma once

#include <optional>

#include "store/destination.hpp"

/// The life of a service: it opens on demand, sleeps when it is idle, and outlasts every failure.
/// Whoever adds to its inbox or puts it to sleep has locked its row, so a service never falls
/// asleep while an item waits for it.
namespace troupe::store {

/// A sleeping service is woken this long before its next timer, so that the timer is on time.
inline constexpr std::int64_t early_waking_ms = 1000;

/// A service that has nothing to do asks for this.
struct SleepRequest {
  std::int64_t time_ms = 0;            ///< Its own time now.
  std::optional<std::int64_t> due_ms;  ///< Its own time when it next has work.

  /// It has no state worth keeping, and so is deleted.
  bool is_blank = false;
};

/// The items that may have made a service fail: those that it took after its last checkpoint. It is
/// nullopt if they are not known, as when the service has killed its node.
using Suspects = std::optional<std::vector<InboxItemId>>;

/// Returns the blueprint for the address `name` or `name/key`, or null if that is not a service's
/// address. A key is plain text of 1 to 64 bytes.
const content::Blueprint* blueprint_at(std::string_view address, const content::Bundle& content,
                                       const room::Registry& kinds);

/// Finds the service or adds it, asleep. Null if the content has none at that address. It must be
/// among NeededRows::services.
Service* find_or_add_service(Rows& rows, const std::string& address, const RoomPolicy& policy);

/// Gives a sleeping service a Room row on `owner`. If that is 0, the service waits for a node.
/// `opener` is the account whose call wakes it, if any.
void wake_service(Rows& rows, Service& service, NodeId owner, const std::string& opener = {});

/// The node that would run it, or 0.
NodeId choose_owner(const Service& service, Placement& placement);

/// Wakes the service if its time has come. If its blueprint has left the content, it stays asleep
/// and is checked again later.
void wake_if_due(Rows& rows, Service& service, const RoomPolicy& policy);

/// Whether the service should take its next items one at a time, so that a failure shows which item
/// caused it.
bool is_under_suspicion(const Service& service, const Room& room);

// For these three, the room must be among NeededRows::rooms and NeededRows::service_rooms.

/// Puts the service to sleep. If its inbox is not empty, it returns false and changes nothing.
bool put_to_sleep(Rows& rows, const Room& room, Tick tick, const SleepRequest& sleep);

/// Deletes the service with its state and its history.
void forget_service(Rows& rows, const Room& room);

/// Restarts a service that has failed from its last checkpoint. If one item is to blame, that is
/// sent back. If it is not known that any item is, the service first backs off, for longer each
/// time.
void suspend_service(Rows& rows, const Room& room, const std::string& failure,
                     const Suspects& suspects);

}  // namespace troupe::store
