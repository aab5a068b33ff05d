#include "store/balances.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>

#include "store/profiles.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {
namespace {

std::int64_t saturating_sum(std::int64_t a, std::int64_t b) {
  using Limits = std::numeric_limits<std::int64_t>;
  std::int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return b > 0 ? Limits::max() : Limits::min();
}

std::int64_t balance_of(Rows& rows, const std::string& account, const std::string& item) {
  const Balances& balances = rows.balances[account];
  const auto found = balances.find(item);
  return found == balances.end() ? 0 : found->second;
}

/// Whether the account can hold the items that it has after these changes.
bool has_space(const Balances& balances, const Balances& changes) {
  if (balances.size() + changes.size() <= max_distinct_items) return true;
  const auto count_held = [](const Balances& items) {
    return std::ranges::count_if(items, [](const auto& item) { return item.second != 0; });
  };
  Balances after = balances;
  for (const auto& [item, amount] : changes) after[item] = saturating_sum(after[item], amount);
  return count_held(after) <= std::max<std::ptrdiff_t>(max_distinct_items, count_held(balances));
}

void add_ledger_entry(Rows& rows, LedgerEntry entry) {
  entry.paid_at = rows.now;
  Balances& balances = rows.balances[entry.account];
  balances[entry.item] += entry.amount;
  if (balances.size() > max_distinct_items) {
    std::erase_if(balances, [](const auto& item) { return item.second == 0; });
  }
  rows.ledger.push_back(std::move(entry));
}

using Totals = std::map<std::string, Balances>;

Totals totals_by_account(const BalanceChanges& changes) {
  Totals totals;
  for (const auto& [account, items] : changes) {
    Balances& sums = totals[account];
    for (const auto& [item, amount] : items) sums[item] = saturating_sum(sums[item], amount);
  }
  return totals;
}

/// Applies all of the totals or none. `key_at` gives the ledger's key for the account at a position
/// in the transfer.
TransferOutcome apply_totals(Rows& rows, const Totals& totals, const auto& key_at) {
  for (const auto& [account, items] : totals) {
    // Release 0.1.0 could leave a balance out of its range. A change toward the range is allowed.
    for (const auto& [item, amount] : items) {
      const std::int64_t result = saturating_sum(balance_of(rows, account, item), amount);
      if (amount < 0 && result < 0) return TransferOutcome::insufficient;
      if (amount > 0 && result > max_balance) return TransferOutcome::too_large;
    }
    if (!has_space(rows.balances[account], items)) return TransferOutcome::too_many_items;
  }
  for (std::int64_t position = 0; const auto& [account, items] : totals) {
    LedgerEntry entry = key_at(position++);
    entry.account = account;
    for (const auto& [item, amount] : items) {
      entry.item = item;
      entry.amount = amount;
      add_ledger_entry(rows, entry);
    }
  }
  return TransferOutcome::done;
}

}  // namespace

Amounts pay_reward(Rows& rows, RoomId room, Epoch epoch, const room::RewardGrant& reward) {
  const std::string& account = reward.who.account;
  Amounts paid;
  Balances totals;
  for (const auto& [item, amount] : reward.items) {
    const std::int64_t balance = saturating_sum(balance_of(rows, account, item), totals[item]);
    const std::int64_t space = max_balance - std::clamp<std::int64_t>(balance, 0, max_balance);
    const std::int64_t allowed = std::clamp<std::int64_t>(amount, 0, space);
    if (amount < 0) {
      spdlog::warn("room {} pays {} a negative reward of {} {:?}; it is dropped", room, account,
                   amount, item);
    } else if (allowed < amount) {
      spdlog::warn("room {} pays {} {} {:?}, which passes the largest balance; {} are paid", room,
                   account, amount, item, allowed);
    }
    if (allowed == 0) continue;
    totals[item] += allowed;
    if (!has_space(rows.balances[account], totals)) {
      spdlog::warn("room {} pays {} {:?}, but the account holds {} other items; it is dropped",
                   room, account, item, max_distinct_items);
      totals.erase(item);
      continue;
    }
    paid.push_back({item, allowed});
  }
  for (const auto& [item, amount] : totals) {
    if (amount != 0)
      add_ledger_entry(rows, {0, room, epoch, reward.counter, "", account, item, amount});
  }
  return paid;
}

const char* refusal_of(TransferOutcome outcome) {
  switch (outcome) {
    case TransferOutcome::unknown_account:
      return reason::unknown_account;
    case TransferOutcome::insufficient:
      return reason::insufficient_balance;
    case TransferOutcome::too_large:
      return reason::balance_too_large;
    case TransferOutcome::too_many_items:
      return reason::too_many_items;
    default:
      return "";
  }
}

void need_changes(NeededRows& needs, const BalanceChanges& changes) {
  for (const auto& [account, items] : changes) {
    needs.accounts.insert(account);
    needs.ledger_entries += items.size();
  }
}

TransferOutcome transfer(Rows& rows, RoomId room, Epoch epoch, const room::Transfer& transfer) {
  Totals totals = totals_by_account(transfer.changes);
  for (auto& [account, items] : totals) {
    if (rows.find_account(account) == nullptr) return TransferOutcome::unknown_account;
    std::erase_if(items, [](const auto& item) { return item.second == 0; });
  }
  return apply_totals(rows, totals, [&](std::int64_t position) {
    return LedgerEntry{0, room, epoch, transfer.counter, std::to_string(position)};
  });
}

TransferOutcome transfer_for_backend(Rows& rows, const std::string& key,
                                     const BalanceChanges& changes,
                                     const std::vector<LedgerEntry>& earlier,
                                     const content::Bundle& content) {
  const Totals totals = totals_by_account(changes);
  if (!earlier.empty()) {
    Totals earlier_totals;
    for (const LedgerEntry& entry : earlier)
      earlier_totals[entry.account][entry.item] = entry.amount;
    return earlier_totals == totals ? TransferOutcome::repeated : TransferOutcome::key_reused;
  }
  const TransferOutcome outcome = apply_totals(rows, totals, [&](std::int64_t position) {
    return LedgerEntry{.counter = position, .reference = key};
  });
  if (outcome != TransferOutcome::done) return outcome;
  for (const auto& [name, items] : changes) {
    notify_profile_change(rows, rows.accounts.try_emplace(name, Account{name}).first->second, items,
                          content);
  }
  return outcome;
}

}  // namespace troupe::store
