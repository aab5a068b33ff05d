#pragma once

#include "store/rows.hpp"

/// Rewards and transfers. Every change of a balance is a ledger entry, and no change takes a
/// balance out of its range.
namespace troupe::store {

/// The largest integer that JavaScript holds exactly.
inline constexpr std::int64_t max_balance = (std::int64_t{1} << 53) - 1;

/// How many different items one account can hold. At the limit, balances of 0 are deleted.
inline constexpr std::size_t max_distinct_items = 1000;

/// Pays a room's reward, and returns what was paid. It drops a negative amount, and an item for
/// which the account has no space. It cuts an amount that would pass `max_balance`. Each of these
/// is logged.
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

/// The reason that the room is given, from troupe/reason.hpp. It is empty for `done`.
const char* refusal_of(TransferOutcome outcome);

using BalanceChanges = std::vector<room::Transfer::Change>;

void need_changes(NeededRows& needs, const BalanceChanges& changes);

/// Applies a room's transfer: all of its changes or none. It does not notify the players.
TransferOutcome transfer(Rows& rows, RoomId room, Epoch epoch, const room::Transfer& transfer);

/// Applies the backend's transfer, at most once for each key. It may name at most
/// room::limit::transfer_accounts accounts. `earlier` is what the ledger already has under the key,
/// which must be among NeededRows::transfer_keys.
///
/// Missing accounts are created, and guests cannot take those. The players and their rooms are
/// notified.
TransferOutcome transfer_for_backend(Rows& rows, const std::string& key,
                                     const BalanceChanges& changes,
                                     const std::vector<LedgerEntry>& earlier,
                                     const content::Bundle& content);

}  // namespace troupe::store
