#pragma once

#include <map>

#include "store/account.hpp"
#include "store/sql/database.hpp"

/// Searching accounts, for operators. The folded names have a narrow table of their own. That is
/// quick to read through, and a login or a join does not change it.
namespace troupe::store {

struct AccountFilter {
  enum class State : std::uint8_t { any, online, banned, muted };

  std::string search;  ///< Part of a name or of a display name, in any case.
  State state{};
  RoomId room = 0;
  std::string after;  ///< The name of the last account of the page before.
  std::int64_t limit = 100;
};

/// Returns one page of accounts. First comes the account whose name is exactly the search. Then
/// come those whose name or display name equals it in any case, and then those that contain it.
/// Each group is sorted by name. Call it outside a transaction, so that a long search holds no
/// snapshot.
std::vector<Account> search_accounts(Database& db, const AccountFilter& filter, std::int64_t now);

/// Queues the writing of the folded names of the accounts that are new or have a new display name.
void write_account_names(Database& db, const std::map<std::string, Account>& before,
                         const std::map<std::string, Account>& after);

}  // namespace troupe::store
