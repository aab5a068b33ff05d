#pragma once

#include <optional>
#include <set>

#include "room/machine.hpp"
#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Looking at services without locking them. To change one, use a Transaction.
namespace troupe::store {

std::optional<Service> find_service(Database& db, const std::string& address);

/// One page of them, by address. With a `blueprint`, only its services.
std::vector<Service> list_services(Database& db, const std::string& after, std::int64_t limit,
                                   const std::string& blueprint = {});

/// The rooms of some sleeping services whose time to wake has come. It reads no others.
std::set<RoomId> list_due_services(Database& db, std::int64_t now, std::int64_t limit);

/// What Simulation::inspect() gives for the service's last checkpoint, which has all the mail and
/// calls that are stored as taken. None if there is no such service, or it has not run yet. Throws
/// if the checkpoint cannot be restored.
std::optional<Value> read_service_state(Database& db, const std::string& address,
                                        const room::Registry& kinds,
                                        const room::ContentSource& contents);

}  // namespace troupe::store
