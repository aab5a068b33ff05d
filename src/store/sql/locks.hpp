#pragma once

#include <boost/crc.hpp>
#include <cstdint>
#include <string_view>

#include "store/model.hpp"

/// The keys of the locks that belong to no row (Database::lock). Nodes of different releases must
/// agree on them.
///
/// A transaction takes its locks in this order, and those of one kind sorted, so that none waits in
/// a circle: its node's fence, its commit number, accounts, names, services, rooms, lost items.
namespace troupe::store::lock_key {

inline constexpr std::int64_t migration = 7700;
inline constexpr std::int64_t membership = 7701;  ///< To register a node or to drain one.
inline constexpr std::int64_t ledger_numbers = 7702;
inline constexpr std::int64_t action_log = 7703;
inline constexpr std::int64_t content = 7704;

/// A node's writers share its fence. Only marking it dead takes the fence alone.
constexpr std::int64_t fence(NodeId node) {
  return (std::int64_t{1} << 50) + node;
}

/// For a room's name, a party or a transfer's key. Names share few keys, as PostgreSQL has few such
/// locks.
inline std::int64_t name(std::string_view text) {
  boost::crc_32_type checksum;
  checksum.process_bytes(text.data(), text.size());
  return (std::int64_t{1} << 51) + checksum.checksum() % 256;
}

}  // namespace troupe::store::lock_key
