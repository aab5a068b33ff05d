#pragma once

#include <map>
#include <optional>
#include <set>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Looking at services without locking them. To change one, use a Transaction.
namespace troupe::store {

std::optional<Service> find_service(Database& db, const std::string& address);

struct ServiceFilter {
  std::string after;  ///< Addresses are in the order of the database's collation.
  std::int64_t limit = 0;
  std::string search;  ///< A part of the address.
  bool awake_only = false;
};

std::vector<Service> list_services(Database& db, const ServiceFilter& filter);
std::int64_t count_services(Database& db);
std::int64_t count_awake_services(Database& db);

struct ServiceSize {
  std::int64_t checkpoint_bytes = 0;
  std::int64_t waiting_items = 0;
};

/// By the services' rooms.
std::map<RoomId, ServiceSize> measure_services(Database& db, const std::set<RoomId>& rooms);

/// The rooms of some sleeping services whose time to wake has come. It reads no others.
std::set<RoomId> list_due_services(Database& db, std::int64_t now, std::int64_t limit);

/// The last checkpoint of the service that sleeps with this room. None if there is no such service.
std::optional<Bytes> read_sleeping_service(Database& db, RoomId room);

}  // namespace troupe::store
