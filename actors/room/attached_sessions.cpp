#include "actors/room/attached_sessions.hpp"

#include <algorithm>
#include <utility>

#include "room/messages.hpp"

namespace troupe::actors {

using Cause = Detached::Cause;

bool AttachedSessions::attach(const RouteToRoom& attach, std::int64_t connection,
                              std::int64_t login) {
  const ObjectId player = attach.input.player;
  if (const Watcher* earlier = find(player)) {
    if (earlier->connection > connection) {
      output_.send(attach.sender, Detached{attach.attach_id});
      return false;
    }
    unseat(*earlier, Cause::visit_ended);
  }
  watchers_.set(player,
                {{attach.attach_id}, attach.sender, connection, login, attach.refused_up_to});
  newcomers_.push_back(player);
  return true;
}

bool AttachedSessions::detach(ObjectId player, AttachId attach_id) {
  if (find(player, attach_id) == nullptr) return false;
  watchers_.erase(player);
  return true;
}

/// Also finds one who has left in this tick.
AttachedSessions::Watcher* AttachedSessions::find_listener(ObjectId player) {
  if (Watcher* watcher = find(player)) return watcher;
  for (auto& [leaver, watcher] : leaving_) {
    if (leaver == player && watcher.has_just_left) return &watcher;
  }
  return nullptr;
}

room::Recipient* AttachedSessions::find(ObjectId player, AttachId attach_id) {
  Watcher* watcher = find(player);
  return watcher != nullptr && watcher->viewer.attach_id == attach_id ? &watcher->viewer : nullptr;
}

void AttachedSessions::send_tick(room::Machine& machine, const room::TickOutcome& outcome,
                                 const std::function<Attached()>& seated) {
  seat_newcomers(machine, seated);
  note(machine, outcome);
  if (watchers_.empty() && leaving_.empty()) return;

  room::Frames frames;
  frames.deliveries.reserve(watchers_.size());
  // The size is not known in advance, so it borrows a buffer that has grown already.
  thread_local Bytes workspace;
  workspace.clear();
  frames.bytes = std::move(workspace);
  room::FrameEncoder presenter(room_, epoch_, machine, outcome, frames);
  receivers_.clear();
  for (auto& [player, watcher] : watchers_) {
    if (presenter.encode_for(player, watcher.viewer)) receivers_.push_back(&watcher.sender);
  }
  add_last_notices(frames);

  workspace = std::exchange(frames.bytes, Bytes(frames.bytes));
  if (!receivers_.empty()) output_.send(std::move(frames), receivers_);
}

void AttachedSessions::send_last_messages(const room::Machine& machine,
                                          const room::TickOutcome& outcome) {
  note(machine, outcome);
  room::Frames frames;
  receivers_.clear();
  add_last_notices(frames);
  if (!receivers_.empty()) output_.send(std::move(frames), receivers_);
}

void AttachedSessions::add_last_notices(room::Frames& frames) {
  for (auto& [player, watcher] : leaving_) {
    if (std::exchange(watcher.has_just_left, false)) add_notices(watcher, frames);
  }
}

/// Adds a delivery of what the watcher is owed, without any state.
void AttachedSessions::add_notices(Watcher& watcher, room::Frames& frames) {
  room::Recipient& viewer = watcher.viewer;
  if (viewer.notices.empty() && !viewer.ack) return;
  const room::Slice own{static_cast<std::uint32_t>(frames.bytes.size()),
                        static_cast<std::uint32_t>(viewer.notices.size())};
  append(frames.bytes, std::exchange(viewer.notices, {}));
  frames.deliveries.push_back({.attach_id = viewer.attach_id,
                               .own = own,
                               .ack = viewer.ack.value_or(0),
                               .last_refused = viewer.last_refused,
                               .has_ack = viewer.ack.has_value()});
  receivers_.push_back(&watcher.sender);
}

void AttachedSessions::release_memory() {
  for (auto& [player, watcher] : watchers_) watcher.viewer.notices.shrink_to_fit();
  watchers_.shrink_to_fit();
  newcomers_.shrink_to_fit();
  leaving_.shrink_to_fit();
  receivers_ = std::vector<const Sender*>();
}

void AttachedSessions::seat_newcomers(const room::Machine& machine,
                                      const std::function<Attached()>& seated) {
  std::ranges::sort(newcomers_);
  newcomers_.erase(std::unique(newcomers_.begin(), newcomers_.end()), newcomers_.end());
  for (const ObjectId player : newcomers_) {
    Watcher* watcher = find(player);
    if (watcher == nullptr) continue;
    const room::Seat* seat = machine.seat_of(player);
    if (seat == nullptr || seat->connection != watcher->connection) {
      unseat(*watcher, Cause::visit_ended);
      watchers_.erase(player);
      continue;
    }
    Attached message = seated();
    message.attach_id = watcher->viewer.attach_id;
    message.last_input = seat->last_input;
    output_.send(watcher->sender, std::move(message));
    watcher->viewer.refused_before = watcher->refused_up_to.value_or(seat->last_input);
    watcher->viewer.ack = seat->last_input;
  }
  newcomers_.clear();
}

void AttachedSessions::note(const room::Machine& machine, const room::TickOutcome& outcome) {
  for (const auto& [player, login, number, is_message] : outcome.accepted_inputs) {
    // One who has left gets its answers but no frame, and a play is acknowledged only with its
    // frame.
    Watcher* watcher = is_message ? find_listener(player) : find(player);
    if (watcher != nullptr && watcher->login == login) watcher->viewer.ack = number;
  }
  // A higher number than the seat has taken is one of the login before.
  const auto sender_of = [&](ObjectId player, room::InputNumber input) -> room::Recipient* {
    Watcher* watcher = find_listener(player);
    if (watcher == nullptr) return nullptr;
    const room::Seat* seat = machine.seat_of(player);
    const room::InputNumber last =
        seat != nullptr ? seat->last_input : watcher->viewer.ack.value_or(0);
    return input <= last ? &watcher->viewer : nullptr;
  };
  for (const auto& [player, input, reason] : outcome.effects.refusals) {
    if (room::Recipient* viewer = sender_of(player, input)) viewer->refuse(input, reason);
  }
  note_sends(outcome.effects);
  for (const auto& [player, input, result] : outcome.effects.answers) {
    if (room::Recipient* viewer = sender_of(player, input))
      room::append_answer(viewer->notices, 0, input, result);
  }
  for (const auto& [player, destination, arrival] : outcome.effects.portals) {
    if (const Watcher* watcher = find(player)) {
      output_.send(watcher->sender,
                   PortalReached{watcher->viewer.attach_id, destination, {true, arrival}});
    }
  }
}

void AttachedSessions::note_sends(const room::Effects& effects) {
  Bytes sent;
  const auto add = [&](Watcher& watcher) {
    Bytes& notices = watcher.viewer.notices;
    if (notices.size() + sent.size() <= max_message_bytes_per_tick) return append(notices, sent);
    ++dropped_;
  };
  for (const auto& [player, message] : effects.sends) {
    sent.clear();
    room::append_room_message(sent, room_, message);
    if (player != ObjectId::none) {
      if (Watcher* watcher = find_listener(player)) add(*watcher);
      continue;
    }
    for (auto& entry : watchers_) add(entry.second);
    for (auto& entry : leaving_) {
      if (entry.second.has_just_left) add(entry.second);
    }
  }
}

void AttachedSessions::unseat(const Watcher& watcher, Cause cause, NodeId moved_to) {
  output_.send(watcher.sender, Detached{watcher.viewer.attach_id, cause, moved_to});
}

void AttachedSessions::hold_departed(const std::vector<room::Consequence>& consequences) {
  for (const room::Consequence& consequence : consequences) {
    const auto* departure = std::get_if<room::Departure>(&consequence);
    Watcher* watcher = departure == nullptr ? nullptr : find(departure->who.player);
    if (watcher == nullptr) continue;
    // One who was turned away has never seen the room.
    watcher->has_just_left = !watcher->viewer.needs_everything;
    leaving_.emplace_back(departure->who.player, std::move(*watcher));
    watchers_.erase(departure->who.player);
  }
}

void AttachedSessions::unseat_departed(const room::PlayerVisit& departed) {
  std::erase_if(leaving_, [&](const auto& entry) {
    const auto& [player, watcher] = entry;
    if (player == departed.player) unseat(watcher, Cause::visit_ended);
    return player == departed.player;
  });
}

void AttachedSessions::send_reward(const store::CommitReceipt::ProfileUpdate& paid,
                                   const content::Bundle& content) {
  if (Watcher* watcher = find(paid.player)) {
    room::append_reward(watcher->viewer.notices, paid.items, paid.profile, content);
  }
}

void AttachedSessions::unseat_all(NodeId moved_to) {
  room::Frames frames;
  receivers_.clear();
  for (auto& [player, watcher] : watchers_) add_notices(watcher, frames);
  if (!receivers_.empty()) output_.send(std::move(frames), receivers_);

  for (const auto& [player, watcher] : watchers_) {
    unseat(watcher, moved_to != 0 ? Cause::moved : Cause::no_route, moved_to);
  }
  for (const auto& [player, watcher] : leaving_) unseat(watcher, Cause::visit_ended);
  watchers_.clear();
  leaving_.clear();
}

}  // namespace troupe::actors
