#pragma once

#include <boost/crc.hpp>
#include <cstdint>
#include <string_view>

#include "store/model.hpp"

/// The keys of the locks that belong to no row (Database::lock). Nodes of different releases must
/// agree on them.
///
/// To avoid deadlocks, a transaction takes its locks in this order: its node's fence, its commit
/// number, accounts, names, services, rooms, lost items. Those of one kind are taken in sorted
/// order.
namespace troupe::store::lock_key {

inline constexpr std::int64_t migration = 7700;
inline constexpr std::int64_t membership = 7701;  ///< To register a node or to drain one.
inline constexpr std::int64_t ledger_numbers = 7702;
inline constexpr std::int64_t action_log = 7703;
inline constexpr std::int64_t content = 7704;

/// Each of a node's transactions takes this lock in shared mode. Marking the node dead takes it
/// exclusively, and so waits for them and keeps new ones out.
constexpr std::int64_t fence(NodeId node) {
  return (std::int64_t{1} << 50) + node;
}

/// The key for a room's name, a party or an idempotency key. All of them share 256 keys, because
/// PostgreSQL has room for only a few such locks.
inline std::int64_t name(std::string_view text) {
  boost::crc_32_type checksum;
  checksum.process_bytes(text.data(), text.size());
  return (std::int64_t{1} << 51) + checksum.checksum() % 256;
}

}  // namespace troupe::store::lock_key
