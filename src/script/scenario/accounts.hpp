#pragma once

#include <map>
#include <string>

#include "troupe/effects.hpp"

namespace troupe::script {

/// Stands in for the database's accounts in a scenario.
class Accounts {
 public:
  struct Account {
    ObjectId player{};
    std::map<std::string, std::int64_t> balances;
    Value data;
    std::int64_t visit = 0;
    std::int64_t connection = 0;
    std::uint32_t last_input = 0;

    Amounts amounts() const;
  };

  /// Creates the account if there is none of this name.
  Account& operator[](const std::string& name);

  const std::map<std::string, Account>& all() const { return accounts_; }

  void pay(const std::string& name, const Amounts& items);

  /// Makes all of the changes or none. Returns the refusal, or an empty string.
  std::string apply(const room::Transfer& transfer);

 private:
  std::map<std::string, Account> accounts_;
};

}  // namespace troupe::script
