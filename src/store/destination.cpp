#include "store/destination.hpp"

#include <algorithm>

#include "store/ownership.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {
namespace {

/// A room, which has no id if it is still to be created, or the reason for a refusal.
using Choice = std::variant<Room, const char*>;

bool is_invited(const Rows& rows, RoomId room, const std::string& account) {
  return std::ranges::any_of(rows.invitations, [&](const Invitation& each) {
    return each.room == room && each.account == account && each.expires > rows.now;
  });
}

Choice choose_by_id(Rows& rows, const Account& account, RoomId id, const RoomPolicy& policy) {
  const Room* room = rows.find_room(id);
  if (room == nullptr || room->is_service) return reason::no_such_room;
  if (room->id == account.room) return reason::already_in_room;
  if (room->is_private && !is_invited(rows, id, account.name)) return reason::private_room;
  if (room->is_locked) return reason::room_locked;
  if (room->seats >= room->capacity) return reason::room_full;
  if (!room->is_private && policy.placement.is_busy(room->owner)) return reason::busy;
  return *room;
}

bool fits(const Room& room, const Destination& wanted) {
  return room.name == wanted.name && room.has_free_seat() &&
         (wanted.blueprint.empty() || room.blueprint == wanted.blueprint) &&
         !(wanted.is_retry && room.has_refused);
}

/// The party's own room comes before any public one.
const Room* find_vacant_room(const Rows& rows, const Destination& wanted,
                             const RoomPolicy& policy) {
  for (const auto& [id, room] : rows.rooms) {
    if (wanted.party != 0 && room.party_id() == wanted.party && fits(room, wanted)) return &room;
  }
  for (const auto& [id, room] : rows.rooms) {
    if (!room.is_private && fits(room, wanted) && !policy.placement.is_busy(room.owner)) {
      return &room;
    }
  }
  return nullptr;
}

Choice choose_by_name(Rows& rows, const Account& account, const Destination& destination,
                      const RoomPolicy& policy) {
  const bool may_share = destination.kind == Destination::Kind::by_name;
  if (may_share) {
    const Room* current = rows.find_room(account.room);
    if (current != nullptr && current->name == destination.name) return reason::already_in_room;
    if (const Room* vacant = find_vacant_room(rows, destination, policy)) return *vacant;
  }
  auto room = plan_room(destination.name, destination.blueprint, policy.content);
  if (!room || policy.kinds.is_service(room->kind)) return reason::no_such_room;

  // A further instance of one of the content's public rooms counts against nobody's limit. But one
  // that is opened for a player who was turned away does count, because the rules may turn that
  // player away from every room.
  if (may_share && !room->is_private && room->name == room->blueprint && !destination.is_retry)
    return *room;
  if (rows.rooms_created[account.name] >= policy.rooms_per_account) return reason::too_many_rooms;
  room->creator = account.name;
  if (room->is_private) room->party = destination.party;
  return *room;
}

EntryTicket* find_valid_ticket(Rows& rows, const std::string& hash, const Account& account,
                               const Room& room) {
  const auto found = rows.tickets.find(hash);
  if (found == rows.tickets.end()) return nullptr;
  EntryTicket& ticket = found->second;
  const bool is_valid = ticket.account == account.name && ticket.blueprint == room.blueprint &&
                        ticket.expires > rows.now;
  return is_valid ? &ticket : nullptr;
}

}  // namespace

std::optional<Room> plan_room(const std::string& name, const std::string& blueprint,
                              const content::Bundle& content) {
  const auto found = content.blueprints.find(blueprint.empty() ? name : blueprint);
  // A room may not have the name of another blueprint, or it would catch the players who ask for
  // that.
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
              .capacity = row.capacity,
              .needs_portal = row.needs_portal};
}

void need_destination(NeededRows& needs, const Destination& destination,
                      const content::Bundle& content) {
  ++needs.joins;
  if (destination.kind == Destination::Kind::by_id) {
    needs.rooms.insert(destination.id);
    needs.invitations.insert(destination.id);
  }
  if (destination.kind != Destination::Kind::by_name) return;
  if (destination.party != 0) needs.parties.insert(destination.party);
  // Players who each get a private room have no reason to wait for each other.
  const auto planned = plan_room(destination.name, destination.blueprint, content);
  if (!planned || !planned->is_private) needs.room_names.insert(destination.name);
}

std::variant<RoomId, const char*> choose_room(Rows& rows, const Account& account,
                                              const Destination& destination,
                                              const RoomPolicy& policy) {
  const bool is_by_id = destination.kind == Destination::Kind::by_id;
  Choice choice = is_by_id ? choose_by_id(rows, account, destination.id, policy)
                           : choose_by_name(rows, account, destination, policy);
  if (const auto* refusal = std::get_if<const char*>(&choice)) return *refusal;
  Room& room = std::get<Room>(choice);

  // The newest content decides, even for a room that has not taken it.
  const auto found = policy.content.blueprints.find(room.blueprint);
  const auto* current = found == policy.content.blueprints.end() ? nullptr : &found->second;
  const bool has_invitation = is_by_id && room.is_private;
  const bool needs_portal = current != nullptr ? current->needs_portal : room.needs_portal;
  if (needs_portal && !destination.entry.by_portal && !has_invitation)
    return reason::portal_required;
  const bool is_copy = !room.is_private && (room.name != room.blueprint ||
                                            destination.kind == Destination::Kind::create);
  if (is_copy && current != nullptr && !current->allows_copies) return reason::copies_not_allowed;

  const bool needs_ticket =
      (current != nullptr ? current->needs_ticket : room.needs_ticket) && !has_invitation;
  EntryTicket* ticket = find_valid_ticket(rows, destination.ticket_hash, account, room);
  if (needs_ticket && ticket == nullptr) return reason::ticket_required;
  if (room.id == 0) {
    if (const char* refusal = create_room(rows, room, policy.placement)) return refusal;
  }
  if (needs_ticket) ticket->room = room.id;
  return room.id;
}

}  // namespace troupe::store
