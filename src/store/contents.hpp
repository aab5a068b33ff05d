#pragma once

#include <optional>

#include "store/transaction.hpp"

/// Versions of the game's content, by hash.
namespace troupe::store {

std::string current_content(Database& db);
std::optional<Bytes> read_content(Database& db, const std::string& hash);

/// Makes the archive the current content, and drops old versions that no room needs.
void publish_content(Transaction& tx, const Bytes& archive);

}  // namespace troupe::store
