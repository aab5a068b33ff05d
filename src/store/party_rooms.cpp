#include "store/party_rooms.hpp"

#include "store/ownership.hpp"
#include "store/seats.hpp"

namespace troupe::store {

void need_party_room(NeededRows& needs, const room::OpenRoom& opening) {
  ++needs.joins;
  for (const std::string& account : opening.party) need_account_with_rooms(needs, account);
}

room::OpenResult open_party_room(Rows& rows, const room::OpenRoom& opening,
                                 const RoomPolicy& policy) {
  room::OpenResult result;
  result.context = opening.context;
  result.missing = opening.party;
  std::optional<Room> room = plan_room(opening.blueprint, opening.blueprint, policy.content);
  if (!room || policy.kinds.is_service(room->kind)) return result;

  std::vector<Account*> coming;
  std::vector<std::string> missing;
  for (const std::string& name : opening.party) {
    Account* account = rows.find_account(name);
    const bool can_come =
        account != nullptr && can_summon(rows, *account) && std::ssize(coming) < room->capacity;
    can_come ? coming.push_back(account) : missing.push_back(name);
  }
  room->is_private = true;
  room->params = opening.params.bytes;
  if (coming.empty() || create_room(rows, *room, policy.placement) != nullptr) return result;

  for (Account* account : coming) summon(rows, *account, room->id);
  result.room = room->id;
  result.missing = std::move(missing);
  return result;
}

}  // namespace troupe::store
