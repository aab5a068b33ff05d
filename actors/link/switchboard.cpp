#include "actors/link/switchboard.hpp"

#include "actors/runtime/loop_actor.hpp"
#include "core/overloaded.hpp"

namespace troupe::actors {

bool Switchboard::note(const RouteToRoom& route) {
  if (!route.is_attach()) return our_sessions_.erase(route.attach_id.serial) > 0;
  our_sessions_[route.attach_id.serial] = std::get<SessionActor>(route.sender);
  return true;
}

bool Switchboard::note(const Attached& seated) {
  const auto found = their_sessions_.find(seated.attach_id.serial);
  if (found == their_sessions_.end()) return false;
  found->second.room = seated.room;
  return true;
}

template <class Message>
void Switchboard::to_session(Message& message) {
  const auto found = our_sessions_.find(message.attach_id.serial);
  if (found != our_sessions_.end()) tell(found->second, message);
}

template <class Message>
void Switchboard::to_room(Message& message) {
  const auto found = their_sessions_.find(message.attach_id.serial);
  if (found != their_sessions_.end()) tell(found->second.room, std::move(message));
}

void Switchboard::deliver(PeerItem& item, const LinkActor& link) {
  const Overloaded pass_on{[&](SubmitInput& submit) { to_room(submit); },
                           [&](InputBatch& plays) { deliver_plays(plays); },
                           [&](ResyncRequest& resync) { to_room(resync); },
                           [&](RouteToRoom& route) { deliver_route(route, link); },
                           [&](RelayFrames& relay) { deliver_frames(relay); },
                           [&](InboxChanged nudge) { tell(node_.reader, nudge); },
                           [&](Attached& seated) {
                             seated.room = link;
                             to_session(seated);
                           },
                           [&](PortalReached& portal) { to_session(portal); },
                           [&](Detached& unseated) {
                             to_session(unseated);
                             our_sessions_.erase(unseated.attach_id.serial);
                           }};
  std::visit(pass_on, item);
}

// Each run of plays for one room is one message.
void Switchboard::deliver_plays(InputBatch& plays) {
  static const RoomHandle nowhere;
  std::vector<const RoomHandle*> rooms(plays.entries.size());
  std::ranges::transform(plays.entries, rooms.begin(), [&](const InputBatch::Entry& entry) {
    const auto found = their_sessions_.find(entry.attach_serial);
    return found == their_sessions_.end() ? &nowhere : &found->second.room;
  });
  const auto entry_at = [&](auto place) {
    return std::move_iterator(plays.entries.begin() + (place - rooms.begin()));
  };
  for (auto run = rooms.begin(); run != rooms.end();) {
    const RoomHandle& room = **run;
    const auto end = std::find_if(run, rooms.end(), [&](auto* other) { return *other != room; });
    InputBatch some;
    if (end - run == std::ssize(rooms)) {
      std::swap(some, plays);
    } else {
      some.entries.assign(entry_at(run), entry_at(end));
    }
    // On the room's own node, the port is the room itself.
    if (room) tell(caf::actor_cast<RoomActor>(room), std::move(some));
    run = end;
  }
}

void Switchboard::deliver_frames(const RelayFrames& relay) {
  for (std::size_t i = 0; i < relay.frames->deliveries.size(); ++i) {
    const auto found = our_sessions_.find(relay.frames->deliveries[i].attach_id.serial);
    if (found != our_sessions_.end()) tell(found->second, DeliverFrame{relay.frames, i});
  }
}

void Switchboard::deliver_route(RouteToRoom& route, const LinkActor& link) {
  if (const auto* attach = std::get_if<room::Attach>(&route.input.what)) {
    their_sessions_[route.attach_id.serial] = {
        {}, route.room, route.input.player, attach->connection};
  } else {
    their_sessions_.erase(route.attach_id.serial);
  }
  route.sender = link;
  tell(node_.shard, std::move(route));
}

void Switchboard::disconnect_all() {
  for (const auto& [serial, session] : std::exchange(our_sessions_, {})) {
    tell(session, Detached{{self_, serial}, Detached::Cause::link_lost});
  }
  for (const auto& [serial, entry] : std::exchange(their_sessions_, {})) {
    const room::Detach detach{entry.connection, node_.settings.grace_ms()};
    tell(node_.shard, RouteToRoom{self_, entry.room_id, {peer_, serial}, {entry.player, detach}});
  }
}

}  // namespace troupe::actors
