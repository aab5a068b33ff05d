#pragma once

#include <optional>
#include <set>

#include "store/logins.hpp"
#include "store/reservation_watch.hpp"
#include "store/sql/database.hpp"

/// Looking at accounts without locking them. To change one, use a Transaction.
namespace troupe::store {

std::optional<Account> find_account(Database& db, const std::string& name);
room::Profile read_profile(Database& db, const Account& account);

/// Returns the data as it was last stored, or nil if there is none.
Value read_player_data(Database& db, const std::string& account);

/// The hash of the resume secret of each of these accounts that exists.
std::map<std::string, std::string> read_secret_hashes(Database& db,
                                                      const std::set<std::string>& accounts);

std::int64_t count_logins(Database& db, NodeId gateway);

/// The names of up to `limit` accounts that are online on these nodes.
std::set<std::string> list_accounts_on(Database& db, const std::vector<NodeId>& gateways,
                                       std::int64_t limit);

/// Lists the oldest reservations. One in a room whose owner is not among `healthy_nodes` is long.
std::vector<OpenReservation> list_reservations(Database& db, const std::set<NodeId>& healthy_nodes);

/// Queues the deletion of an account that is offline and in no room. Call it in a Transaction that
/// has locked the account. Its ledger entries stay, without its name.
void erase_account(Database& db, const std::string& name);

}  // namespace troupe::store
