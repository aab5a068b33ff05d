#include "store/account.hpp"

#include "room/encoding.hpp"
#include "schema/avatar.capnp.h"

namespace troupe::store {

room::Profile Account::profile(const Balances& balances) const {
  room::Profile profile{.loadout = loadout};
  for (const auto& [item, amount] : balances) profile.balances.push_back({item, amount});
  if (!avatar.empty()) {
    profile.last_room = room::as_string(room::PackedReader(avatar).root<wire::Avatar>().getRoom());
  }
  return profile;
}

}  // namespace troupe::store
