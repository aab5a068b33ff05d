#include "store/account.hpp"

#include "room/encoding.hpp"
#include "schema/avatar.capnp.h"

namespace troupe::store {

room::Profile Account::profile(const Balances& balances) const {
  room::Profile profile{.loadout = decode_loadout(loadout)};
  for (const auto& [item, amount] : balances) profile.balances.push_back({item, amount});
  if (!avatar.empty()) {
    profile.last_room = room::as_string(room::PackedReader(avatar).root<wire::Avatar>().getRoom());
  }
  return profile;
}

Bytes encode_loadout(const room::Loadout& loadout) {
  room::StackBuilder<32> builder;
  room::write_loadout(loadout, builder.init<wire::Loadout>());
  return room::pack(builder.message());
}

room::Loadout decode_loadout(const Bytes& bytes) {
  if (bytes.empty()) return {};
  return room::read_loadout(room::PackedReader(bytes).root<wire::Loadout>());
}

}  // namespace troupe::store
