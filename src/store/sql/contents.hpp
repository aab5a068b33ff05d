#pragma once

#include <optional>

#include "store/sql/database.hpp"

/// Versions of the game's content, by hash.
namespace troupe::store {

/// The hash of the content that new rooms play on.
std::string current_content(Database& db);
std::optional<Bytes> read_content(Database& db, const std::string& hash);

/// Makes the archive the current content, and drops old versions that no room needs. It commits.
/// Returns false if the archive was current already.
bool publish_content(Database& db, const Bytes& archive);

}  // namespace troupe::store
