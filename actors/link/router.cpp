#include "actors/link/router.hpp"

#include "actors/runtime/loop_actor.hpp"
#include "core/overloaded.hpp"

namespace troupe::actors {

bool LinkRouter::note_outgoing(const RouteToRoom& route) {
  if (!route.is_attach()) return local_sessions_.erase(route.attach_id.serial) > 0;
  local_sessions_[route.attach_id.serial] = std::get<SessionActor>(route.sender);
  return true;
}

bool LinkRouter::note_outgoing(const Attached& attached) {
  const auto found = remote_sessions_.find(attached.attach_id.serial);
  if (found == remote_sessions_.end()) return false;
  found->second.room = attached.room;
  return true;
}

template <class Message>
void LinkRouter::to_session(Message& message) {
  const auto found = local_sessions_.find(message.attach_id.serial);
  if (found != local_sessions_.end()) tell(found->second, message);
}

template <class Message>
void LinkRouter::to_room(Message& message) {
  const auto found = remote_sessions_.find(message.attach_id.serial);
  if (found != remote_sessions_.end()) tell(found->second.room, std::move(message));
}

void LinkRouter::deliver(PeerItem& item, const LinkActor& link) {
  const Overloaded handlers{[&](SubmitInput& submit) { to_room(submit); },
                            [&](InputBatch& batch) { deliver_inputs(batch); },
                            [&](ResyncRequest& resync) { to_room(resync); },
                            [&](RouteToRoom& route) { deliver_route(route, link); },
                            [&](RelayFrames& relay) { deliver_frames(relay); },
                            [&](InboxChanged changed) { tell(node_.reader, changed); },
                            [&](Attached& attached) {
                              attached.room = link;
                              to_session(attached);
                            },
                            [&](PortalReached& portal) { to_session(portal); },
                            [&](Detached& detached) {
                              to_session(detached);
                              local_sessions_.erase(detached.attach_id.serial);
                            }};
  std::visit(handlers, item);
}

// Neighbouring inputs that are for the same room stay together in one message.
void LinkRouter::deliver_inputs(InputBatch& batch) {
  static const RoomHandle nowhere;
  std::vector<const RoomHandle*> rooms(batch.entries.size());
  std::ranges::transform(batch.entries, rooms.begin(), [&](const InputBatch::Entry& entry) {
    const auto found = remote_sessions_.find(entry.attach_serial);
    return found == remote_sessions_.end() ? &nowhere : &found->second.room;
  });
  const auto entry_at = [&](auto position) {
    return std::move_iterator(batch.entries.begin() + (position - rooms.begin()));
  };
  for (auto run = rooms.begin(); run != rooms.end();) {
    const RoomHandle& room = **run;
    const auto end = std::find_if(run, rooms.end(), [&](auto* other) { return *other != room; });
    InputBatch for_room;
    if (end - run == std::ssize(rooms)) {
      std::swap(for_room, batch);
    } else {
      for_room.entries.assign(entry_at(run), entry_at(end));
    }
    // On the room's own node, a RoomHandle is always the room itself.
    if (room) tell(caf::actor_cast<RoomActor>(room), std::move(for_room));
    run = end;
  }
}

void LinkRouter::deliver_frames(const RelayFrames& relay) {
  for (std::size_t i = 0; i < relay.frames->deliveries.size(); ++i) {
    const auto found = local_sessions_.find(relay.frames->deliveries[i].attach_id.serial);
    if (found != local_sessions_.end()) tell(found->second, DeliverFrame{relay.frames, i});
  }
}

void LinkRouter::deliver_route(RouteToRoom& route, const LinkActor& link) {
  if (const auto* attach = std::get_if<room::Attach>(&route.input.what)) {
    remote_sessions_[route.attach_id.serial] = {
        {}, route.room, route.input.player, attach->connection};
  } else {
    remote_sessions_.erase(route.attach_id.serial);
  }
  route.sender = link;
  tell(node_.shard, std::move(route));
}

void LinkRouter::detach_all() {
  for (const auto& [serial, session] : std::exchange(local_sessions_, {})) {
    tell(session, Detached{{self_, serial}, Detached::Cause::link_lost});
  }
  for (const auto& [serial, entry] : std::exchange(remote_sessions_, {})) {
    const room::Detach detach{entry.connection, node_.settings.grace_ms()};
    tell(node_.shard, RouteToRoom{self_, entry.room_id, {peer_, serial}, {entry.player, detach}});
  }
}

}  // namespace troupe::actors
