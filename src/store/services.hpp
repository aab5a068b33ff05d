#pragma once

#include <optional>

#include "store/destination.hpp"

/// A service's life: it opens on demand, sleeps when idle, and outlasts every failure. Whoever adds
/// to its inbox or puts it to sleep has locked its row, so no item is ever left beside a sleeper.
namespace troupe::store {

/// A service that a timer is to wake is given a node this much earlier, so that it is on time.
inline constexpr std::int64_t early_waking_ms = 1000;

/// A service that has nothing to do asks for this.
struct SleepRequest {
  std::int64_t time_ms = 0;            ///< Its own time now.
  std::optional<std::int64_t> due_ms;  ///< Its own time when it next has work.
  bool is_blank = false;
};

/// The items that a service had taken since its last checkpoint when it failed. None if that is not
/// known, as when it killed its node.
using Suspects = std::optional<std::vector<InboxItemId>>;

/// The content's row for `name` or `name/key`, or null if that is not a service's address. A key is
/// plain text of 1 to 64 bytes.
const content::Blueprint* blueprint_at(std::string_view address, const content::Bundle& content,
                                       const room::Registry& kinds);

/// Finds the service or adds it, asleep. Null if the content has none at that address. It must be
/// among Needs::services.
Service* find_or_add_service(Rows& rows, const std::string& address, const RoomPolicy& policy);

/// Gives a sleeping service a room on `owner`. With 0, the room waits for one.
void wake_service(Rows& rows, Service& service, NodeId owner, const std::string& opener = {});

/// The node that would run it, or 0.
NodeId choose_owner(const Service& service, Placement& placement);

/// Wakes it if its time has come. One whose row has left the content is only looked at again later.
void wake_if_due(Rows& rows, Service& service, const RoomPolicy& policy);

/// Whether it takes its items one at a time for a while, so that a failure shows its cause.
bool is_under_suspicion(const Service& service, const Room& room);

// For these three, the room must be among Needs::rooms and Needs::service_rooms.

/// Returns false, and changes nothing, unless its inbox is empty.
bool put_to_sleep(Rows& rows, const Room& room, Tick tick, const SleepRequest& sleep);

/// Deletes the service with its state and its history.
void forget_service(Rows& rows, const Room& room);

/// For a service that has failed. It goes on from what is stored, without the item that is to
/// blame. If there may be no such item, it rests first, and longer each time.
void suspend_service(Rows& rows, const Room& room, const std::string& failure,
                     const Suspects& suspects);

}  // namespace troupe::store
