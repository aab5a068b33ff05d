#include "actors/room/attached_sessions.hpp"

#include <algorithm>
#include <utility>

#include "room/messages.hpp"

namespace troupe::actors {

using Cause = Detached::Cause;

bool AttachedSessions::attach(const RouteToRoom& route, std::int64_t connection,
                              std::int64_t login) {
  const ObjectId player = route.input.player;
  if (const Attachment* earlier = find(player)) {
    if (earlier->connection > connection) {
      output_.send(route.sender, Detached{route.attach_id});
      return false;
    }
    send_detached(*earlier, Cause::visit_ended);
  }
  attached_.set(player, {{route.attach_id}, route.sender, connection, login, route.refused_up_to});
  newly_attached_.push_back(player);
  return true;
}

bool AttachedSessions::detach(ObjectId player, AttachId attach_id) {
  if (find(player, attach_id) == nullptr) return false;
  attached_.erase(player);
  return true;
}

AttachedSessions::Attachment* AttachedSessions::find_departed(ObjectId player) {
  const auto found = std::ranges::find(departed_, player, &std::pair<ObjectId, Attachment>::first);
  return found == departed_.end() ? nullptr : &found->second;
}

/// Finds a player who is in the room or has left it in this tick.
AttachedSessions::Attachment* AttachedSessions::find_in_this_tick(ObjectId player) {
  if (Attachment* attachment = find(player)) return attachment;
  for (auto& [departed, attachment] : departed_) {
    if (departed == player && attachment.has_left_in_this_tick) return &attachment;
  }
  return nullptr;
}

room::PendingOutput* AttachedSessions::find(ObjectId player, AttachId attach_id) {
  Attachment* attachment = find(player);
  return attachment != nullptr && attachment->pending.attach_id == attach_id ? &attachment->pending
                                                                             : nullptr;
}

void AttachedSessions::send_tick(room::Machine& machine, const room::TickOutcome& outcome,
                                 const std::function<Attached()>& make_attached) {
  confirm_attaches(machine, make_attached);
  queue_outcome(machine, outcome);
  if (attached_.empty() && departed_.empty()) return;

  room::Frames frames = begin_frames();
  frames.deliveries.reserve(attached_.size());
  // The frames' size is not known in advance. So they are encoded into a buffer that has already
  // grown, and then copied to one of the right size.
  thread_local Bytes workspace;
  workspace.clear();
  frames.bytes = std::move(workspace);
  room::FrameEncoder encoder(room_, epoch_, machine, outcome, frames);
  for (auto& [player, attachment] : attached_) {
    if (encoder.encode_for(player, attachment.pending)) receivers_.push_back(&attachment.sender);
  }
  add_deliveries_for_departed(frames);

  workspace = std::exchange(frames.bytes, Bytes(frames.bytes));
  send_frames(std::move(frames));
}

void AttachedSessions::send_last_messages(const room::Machine& machine,
                                          const room::TickOutcome& outcome) {
  queue_outcome(machine, outcome);
  room::Frames frames = begin_frames();
  add_deliveries_for_departed(frames);
  send_frames(std::move(frames));
}

room::Frames AttachedSessions::begin_frames() {
  receivers_.clear();
  return {};
}

void AttachedSessions::send_frames(room::Frames frames) {
  if (!receivers_.empty()) output_.send(std::move(frames), receivers_);
}

void AttachedSessions::add_deliveries_for_departed(room::Frames& frames) {
  for (auto& [player, attachment] : departed_) {
    if (std::exchange(attachment.has_left_in_this_tick, false))
      add_delivery_without_state(attachment, frames);
  }
}

/// Adds a delivery with only the session's pending messages and acknowledgement, if it has any.
void AttachedSessions::add_delivery_without_state(Attachment& attachment, room::Frames& frames) {
  room::PendingOutput& pending = attachment.pending;
  if (pending.own_messages.empty() && !pending.ack) return;
  const room::Slice own{static_cast<std::uint32_t>(frames.bytes.size()),
                        static_cast<std::uint32_t>(pending.own_messages.size())};
  append(frames.bytes, std::exchange(pending.own_messages, {}));
  frames.deliveries.push_back({.attach_id = pending.attach_id,
                               .own = own,
                               .ack = pending.ack.value_or(0),
                               .last_refused = pending.last_refused,
                               .has_ack = pending.ack.has_value()});
  pending.ack.reset();
  pending.last_refused = 0;
  receivers_.push_back(&attachment.sender);
}

void AttachedSessions::release_memory() {
  for (auto& [player, attachment] : attached_) attachment.pending.own_messages.shrink_to_fit();
  attached_.shrink_to_fit();
  newly_attached_.shrink_to_fit();
  departed_.shrink_to_fit();
  receivers_ = std::vector<const Sender*>();
}

void AttachedSessions::confirm_attaches(const room::Machine& machine,
                                        const std::function<Attached()>& make_attached) {
  std::ranges::sort(newly_attached_);
  newly_attached_.erase(std::unique(newly_attached_.begin(), newly_attached_.end()),
                        newly_attached_.end());
  for (const ObjectId player : newly_attached_) {
    Attachment* attachment = find(player);
    if (attachment == nullptr) continue;
    const room::Seat* seat = machine.seat_of(player);
    if (seat == nullptr || seat->connection != attachment->connection) {
      send_detached(*attachment, Cause::visit_ended);
      attached_.erase(player);
      continue;
    }
    Attached message = make_attached();
    message.attach_id = attachment->pending.attach_id;
    message.last_input = seat->last_input;
    output_.send(attachment->sender, std::move(message));
    attachment->pending.refusals_sent_up_to = attachment->refused_up_to.value_or(seat->last_input);
    attachment->pending.ack = seat->last_input;
  }
  newly_attached_.clear();
}

void AttachedSessions::queue_outcome(const room::Machine& machine,
                                     const room::TickOutcome& outcome) {
  for (const auto& [player, login, number, is_message] : outcome.accepted_inputs) {
    // A player who has left gets its answers, but no frame. A game input is acknowledged only
    // together with the frame that shows its effect.
    Attachment* attachment = is_message ? find_in_this_tick(player) : find(player);
    if (attachment != nullptr && attachment->login == login) attachment->pending.ack = number;
  }
  // An input with a higher sequence number than the seat's last one is from an earlier login, so
  // the present session must not hear of it.
  const auto output_for = [&](ObjectId player, room::InputNumber input) -> room::PendingOutput* {
    Attachment* attachment = find_in_this_tick(player);
    if (attachment == nullptr) return nullptr;
    const room::Seat* seat = machine.seat_of(player);
    const room::InputNumber last =
        seat != nullptr ? seat->last_input : attachment->pending.ack.value_or(0);
    return input <= last ? &attachment->pending : nullptr;
  };
  for (const auto& [player, input, reason] : outcome.effects.refusals) {
    if (room::PendingOutput* pending = output_for(player, input)) pending->refuse(input, reason);
  }
  queue_messages(outcome.effects);
  for (const auto& [player, input, result] : outcome.effects.answers) {
    if (room::PendingOutput* pending = output_for(player, input))
      room::append_answer(pending->own_messages, 0, input, result);
  }
  for (const auto& [player, destination, arrival] : outcome.effects.portals) {
    if (const Attachment* attachment = find(player)) {
      output_.send(attachment->sender,
                   PortalReached{attachment->pending.attach_id, destination, {true, arrival}});
    }
  }
}

void AttachedSessions::queue_messages(const room::Effects& effects) {
  Bytes sent;
  const auto add = [&](Attachment& attachment) {
    Bytes& own_messages = attachment.pending.own_messages;
    if (own_messages.size() + sent.size() <= max_message_bytes_per_tick)
      return append(own_messages, sent);
    ++dropped_;
  };
  for (const auto& [player, message] : effects.sends) {
    sent.clear();
    room::append_room_message(sent, room_, message);
    if (player != ObjectId::none) {
      if (Attachment* attachment = find_in_this_tick(player)) add(*attachment);
      continue;
    }
    for (auto& entry : attached_) add(entry.second);
    for (auto& entry : departed_) {
      if (entry.second.has_left_in_this_tick) add(entry.second);
    }
  }
}

void AttachedSessions::send_detached(const Attachment& attachment, Cause cause, NodeId moved_to) {
  output_.send(attachment.sender, Detached{attachment.pending.attach_id, cause, moved_to});
}

void AttachedSessions::hold_departed(const std::vector<room::Consequence>& consequences) {
  for (const room::Consequence& consequence : consequences) {
    const auto* departure = std::get_if<room::Departure>(&consequence);
    Attachment* attachment = departure == nullptr ? nullptr : find(departure->who.player);
    if (attachment == nullptr) continue;
    // A player who was turned away has never seen the room, and gets none of its messages.
    attachment->has_left_in_this_tick = !attachment->pending.needs_everything;
    departed_.emplace_back(departure->who.player, std::move(*attachment));
    attached_.erase(departure->who.player);
  }
}

void AttachedSessions::unseat_departed(const room::PlayerVisit& departed) {
  for (auto& [player, attachment] : departed_) {
    if (player != departed.player) continue;
    room::Frames frames = begin_frames();
    add_delivery_without_state(attachment, frames);
    send_frames(std::move(frames));
    send_detached(attachment, Cause::visit_ended);
  }
  std::erase_if(departed_, [&](const auto& entry) { return entry.first == departed.player; });
}

void AttachedSessions::send_reward(const store::CommitReceipt::ProfileUpdate& update,
                                   const content::Bundle& content) {
  Attachment* attachment = find(update.player);
  if (attachment == nullptr) attachment = find_departed(update.player);
  if (attachment == nullptr) return;
  room::append_reward(attachment->pending.own_messages, update.items, update.profile, content);
}

void AttachedSessions::unseat_all(NodeId moved_to) {
  room::Frames frames = begin_frames();
  for (auto& [player, attachment] : attached_) add_delivery_without_state(attachment, frames);
  send_frames(std::move(frames));

  for (const auto& [player, attachment] : attached_) {
    send_detached(attachment, moved_to != 0 ? Cause::moved : Cause::no_route, moved_to);
  }
  for (const auto& [player, attachment] : departed_) send_detached(attachment, Cause::visit_ended);
  attached_.clear();
  departed_.clear();
}

}  // namespace troupe::actors
