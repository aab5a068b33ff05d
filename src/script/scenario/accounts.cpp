#include "script/scenario/accounts.hpp"

#include "troupe/reason.hpp"

namespace troupe::script {

Amounts Accounts::Account::amounts() const {
  Amounts held;
  for (const auto& [name, amount] : balances) held.push_back({name, amount});
  return held;
}

Accounts::Account& Accounts::operator[](const std::string& name) {
  const auto [entry, is_new] = accounts_.try_emplace(name);
  if (is_new) entry->second.player = make_id(ObjectType::player, accounts_.size());
  return entry->second;
}

void Accounts::pay(const std::string& name, const Amounts& items) {
  for (const auto& [item, amount] : items) {
    std::int64_t& balance = (*this)[name].balances[item];
    if (__builtin_add_overflow(balance, amount, &balance)) balance = INT64_MAX;
  }
}

std::string Accounts::apply(const room::Transfer& transfer) {
  Accounts after = *this;
  for (const auto& [name, items] : transfer.changes) {
    if (!accounts_.contains(name)) return reason::unknown_account;
    after.pay(name, items);
    for (const Amount& item : items) {
      if (after[name].balances[item.name] < 0) return reason::insufficient_balance;
    }
  }
  for (auto& [name, account] : accounts_) account.balances = std::move(after[name].balances);
  return {};
}

}  // namespace troupe::script
