#include "store/services.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace troupe::store {
namespace {

Room room_of(const Service& service) {
  Room room;
  room.id = service.room;
  room.name = service.address;
  room.blueprint = service.blueprint;
  room.kind = service.kind;
  room.content = service.content;
  room.seed = service.seed;
  room.is_private = true;
  room.epoch = service.epoch + 1;
  room.state_version = service.state_version;
  room.crashes = service.crashes;
  room.is_service = true;
  return room;
}

/// Deletes the service's Room row, so `room` must not be used afterwards.
Service& remove_room_row(Rows& rows, const Room& room) {
  Service& service = rows.services.at(room.name);
  service.is_awake = false;
  service.content = room.content;
  service.epoch = room.epoch;
  service.state_version = room.state_version;
  service.crashes = std::min(room.crashes, max_crashes - 1);
  rows.rooms.erase(service.room);
  return service;
}

std::int64_t back_off_ms_after(int failures) {
  constexpr int max_doublings = 8;
  return std::int64_t{1000} << std::min(failures - 1, max_doublings);
}

}  // namespace

const content::Blueprint* blueprint_at(std::string_view address, const content::Bundle& content,
                                       const room::Registry& kinds) {
  const std::size_t slash = address.find('/');
  if (slash != address.npos && !is_plain_line(address.substr(slash + 1), max_name_bytes)) {
    return nullptr;
  }
  const auto found = content.blueprints.find(address.substr(0, slash));
  const bool is_service = found != content.blueprints.end() && kinds.is_service(found->second.kind);
  return is_service ? &found->second : nullptr;
}

Service* find_or_add_service(Rows& rows, const std::string& address, const RoomPolicy& policy) {
  const content::Blueprint* blueprint = blueprint_at(address, policy.content, policy.kinds);
  if (blueprint == nullptr) return nullptr;
  if (Service* known = rows.find_service(address)) return known;

  const SpareIds::NewRoom spare = rows.spare_ids.take_room();
  Service& service = rows.services[address];
  service.address = address;
  service.room = spare.id;
  service.seed = spare.seed;
  service.blueprint = blueprint->name;
  service.kind = blueprint->kind;
  service.content = policy.content.hash;
  service.started_at = rows.now;
  return &service;
}

void wake_service(Rows& rows, Service& service, NodeId owner, const std::string& opener) {
  Room& room = rows.rooms[service.room] = room_of(service);
  room.owner = owner;
  service.is_awake = true;
  service.wakes_at = 0;
  rows.owners_to_notify.insert(owner);
  if (opener.empty()) return;
  service.opener = opener;
  ++rows.services_woken[opener];
}

NodeId choose_owner(const Service& service, Placement& placement) {
  return placement.choose_owner(room_of(service));
}

void wake_if_due(Rows& rows, Service& service, const RoomPolicy& policy) {
  constexpr std::int64_t next_look_ms = 10 * 60 * 1000;
  if (service.wakes_at == 0 || service.wakes_at > rows.now) return;
  if (blueprint_at(service.address, policy.content, policy.kinds) == nullptr) {
    service.wakes_at = rows.now + next_look_ms;
  } else {
    wake_service(rows, service, choose_owner(service, policy.placement));
  }
}

// A single crash is most likely not the service's fault.
bool is_under_suspicion(const Service& service, const Room& room) {
  return service.failures > 0 || room.crashes > 1;
}

bool put_to_sleep(Rows& rows, const Room& room, Tick tick, const SleepRequest& sleep) {
  if (rows.inbox_sizes[room.id].items > 0) return false;
  if (sleep.is_blank) {
    forget_service(rows, room);
    return true;
  }
  Service& service = remove_room_row(rows, room);
  service.tick = tick;
  service.opener.clear();
  service.failure.clear();
  service.failures = service.crashes = 0;
  // If the clock has been set back, the service's time still goes on from where it is.
  service.started_at = std::min(service.started_at, rows.now - sleep.time_ms);
  if (sleep.due_ms) {
    service.wakes_at = std::max(rows.now, service.started_at + *sleep.due_ms - early_waking_ms);
  }
  return true;
}

void forget_service(Rows& rows, const Room& room) {
  const RoomId id = room.id;
  rows.forgotten_rooms.push_back(id);
  rows.services.erase(room.name);
  rows.rooms.erase(id);
}

void suspend_service(Rows& rows, const Room& room, const std::string& failure,
                     const Suspects& suspects) {
  const NodeId owner = room.owner;
  const bool took_one_at_a_time = is_under_suspicion(rows.services.at(room.name), room);
  Service& service = remove_room_row(rows, room);
  service.failure = failure;
  ++service.failures;

  const InboxItemId oldest = rows.inbox_sizes[service.room].oldest;
  if (suspects && suspects->size() == 1) rows.refused_items.push_back(suspects->front());
  if (!suspects && took_one_at_a_time && oldest != 0) rows.refused_items.push_back(oldest);

  if (suspects && !suspects->empty()) return wake_service(rows, service, owner);
  service.wakes_at = rows.now + back_off_ms_after(service.failures);
}

}  // namespace troupe::store
