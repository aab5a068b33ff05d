#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace troupe {

/// So much of a currency or an item, written `gold:500`.
struct Amount {
  std::string name;
  std::int64_t amount = 0;

  friend bool operator==(const Amount&, const Amount&) = default;
};

using Amounts = std::vector<Amount>;

/// The balance that decides a player's level.
inline constexpr const char* exp_balance_name = "exp";

}  // namespace troupe
