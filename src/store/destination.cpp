#include "store/destination.hpp"

#include "core/reason.hpp"
#include "store/admissions.hpp"
#include "store/rooms.hpp"

namespace troupe::store {
namespace {

using Choice = std::variant<Room, const char*>;

Choice choose_by_id(Transaction& tx, const Account& account, RoomId id) {
  const auto room = find_room(tx.db, id);
  if (!room) return reason::no_such_room;
  if (room->id == account.room) return reason::already_in_room;
  if (room->is_private && !is_invited(tx, id, account.name)) return reason::private_room;
  if (room->seats >= room->capacity) return reason::room_full;
  if (!room->is_private && tx.is_busy(room->owner)) return reason::busy;
  return *room;
}

/// A room that is still to be created has no id.
Choice choose_by_name(Transaction& tx, const Account& account, const Destination& destination,
                      const Policy& policy) {
  const bool may_share = destination.kind == Destination::Kind::by_name;
  if (may_share) {
    const auto current = find_room(tx.db, account.room);
    if (current && current->name == destination.name) return reason::already_in_room;
    if (auto room = find_vacant_room(tx.db, destination.name, destination.blueprint)) return *room;
  }
  auto room = plan_room(destination.name, destination.blueprint, *policy.content);
  if (!room) return reason::no_such_room;

  // The next instance of one of the content's public rooms is nobody's own.
  if (may_share && !room->is_private && room->name == room->blueprint) return *room;
  if (count_rooms_created_by(tx.db, account.name) >= policy.rooms_per_account) {
    return reason::too_many_rooms;
  }
  room->creator = account.name;
  return *room;
}

}  // namespace

std::optional<Room> plan_room(const std::string& name, const std::string& blueprint,
                              const content::Bundle& content) {
  const auto found = content.blueprints.find(blueprint.empty() ? name : blueprint);
  // Nobody may take a blueprint's name for another room, and so catch those who ask for it.
  if (found == content.blueprints.end() ||
      (name != found->first && content.blueprints.contains(name))) {
    return std::nullopt;
  }
  const content::Blueprint& row = found->second;
  return Room{.name = name,
              .blueprint = row.name,
              .kind = row.kind,
              .content = content.hash,
              .is_private = row.is_private,
              .needs_ticket = row.needs_ticket,
              .capacity = row.capacity};
}

Choice choose_room(Transaction& tx, const Account& account, const Destination& destination,
                   const Policy& policy) {
  const bool is_by_id = destination.kind == Destination::Kind::by_id;
  Choice choice = is_by_id ? choose_by_id(tx, account, destination.id)
                           : choose_by_name(tx, account, destination, policy);
  Room* const room = std::get_if<Room>(&choice);
  if (room == nullptr) return choice;

  // New content can ask for tickets in a room that is open already. An invitation stands for one.
  const auto now = plan_room(room->blueprint, {}, *policy.content);
  const bool needs_ticket =
      (now ? now->needs_ticket : room->needs_ticket) && !(is_by_id && room->is_private);
  if (needs_ticket && !is_valid(tx, {destination.ticket_hash, account.name, room->blueprint})) {
    return reason::ticket_required;
  }
  if (room->id == 0) {
    if (const char* refusal = create_room(tx, *room)) return refusal;
  }
  if (needs_ticket) present_ticket(tx, destination.ticket_hash, room->id);
  return choice;
}

}  // namespace troupe::store
