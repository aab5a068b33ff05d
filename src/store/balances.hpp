#pragma once

#include "store/rows.hpp"

/// Every change of a balance is a ledger entry, and no change takes a balance out of its range.
namespace troupe::store {

/// JavaScript counts exactly up to here.
inline constexpr std::int64_t max_balance = (std::int64_t{1} << 53) - 1;

/// The different items that one account can hold. At the limit, those at 0 make way.
inline constexpr std::size_t max_distinct_items = 1000;

/// Pays a room's reward, and returns what was paid. A negative amount is dropped, as is an item for
/// which the account has no space, and an amount that would pass the largest balance is cut to fit.
/// All are logged.
Amounts pay_reward(Rows& rows, RoomId room, Epoch epoch, const room::RewardGrant& reward);

enum class TransferOutcome : std::uint8_t {
  done,
  repeated,    ///< Only for the backend.
  key_reused,  ///< Only for the backend.
  unknown_account,
  insufficient,
  too_large,
  too_many_items,
};

/// The name by which a room hears of it, from core/reason.hpp. Empty for `done`.
const char* refusal_of(TransferOutcome outcome);

using BalanceChanges = std::vector<room::Transfer::Change>;

void need_changes(NeededRows& needs, const BalanceChanges& changes);

/// Makes all of the changes or none. It tells nobody of them.
TransferOutcome transfer(Rows& rows, RoomId room, Epoch epoch, const room::Transfer& transfer);

/// The same for the backend, once for each key, with at most room::limit::transfer_accounts
/// accounts. `earlier` is what the ledger has under the key, which must be among
/// Needs::transfer_keys. It creates the accounts that are missing, closed to guests, and tells the
/// players and their rooms.
TransferOutcome transfer_for_backend(Rows& rows, const std::string& key,
                                     const BalanceChanges& changes,
                                     const std::vector<LedgerEntry>& earlier,
                                     const content::Bundle& content);

}  // namespace troupe::store
