#include "room/frame_encoder.hpp"

#include <algorithm>
#include <utility>

#include "room/encoding.hpp"
#include "room/messages.hpp"
#include "troupe/reason.hpp"

namespace troupe::room {

using Envelope = wire::ServerMessage::Builder;

void PendingOutput::refuse(InputNumber input, std::string_view reason) {
  if (reason == reason::malformed) {
    is_malformed = true;
  } else if (input == 0 || input > refusals_sent_up_to) {
    append_refusal(own_messages, 0, reason, input);
    last_refused = std::max(last_refused, input);
  }
}

FrameEncoder::FrameEncoder(RoomId room, Epoch epoch, Machine& machine, const TickOutcome& outcome,
                           Frames& frames)
    : machine_(machine), content_switched_(outcome.content_switched), frames_(frames) {
  frames_.when = {room, epoch, static_cast<std::uint64_t>(machine.tick())};
  for (const TickOutcome::ChatLine& line : outcome.chat) {
    append_message(frames_.bytes, 0, [&](Envelope message) {
      auto chat = message.initChat();
      chat.setPlayer(bits_of(line.player));
      chat.setName(line.name);
      chat.setText(line.text);
      if (!line.display_name.empty()) chat.setDisplayName(line.display_name);
    });
  }
  frames_.chat = slice_from(0);
}

/// Adds a frame or a snapshot. `write` fills its body, or returns false if it is not to be added.
template <class Write>
Slice FrameEncoder::add_room_data(wire::RoomData::Builder (Envelope::*init)(), Write write) {
  const std::size_t start = frames_.bytes.size();
  // The builder needs zeroed memory, and zeroes what it has used when it is destroyed.
  thread_local capnp::word scratch[2048] = {};
  capnp::MallocMessageBuilder message(scratch);
  auto data = (message.initRoot<wire::ServerMessage>().*init)();
  write_room_tick(frames_.when, data);
  if (write(data.initBody())) append_framed(frames_.bytes, message);
  return slice_from(start);
}

bool FrameEncoder::encode_for(ObjectId player, PendingOutput& pending) {
  Simulation& simulation = machine_.simulation();
  const bool needs_scene = pending.needs_everything || content_switched_;
  if (needs_scene && !frames_.scene) frames_.scene = machine_.scene();
  const Sight sight = needs_scene ? Sight{} : simulation.sight_of(player);
  // The delivery is filled where it lies, because copying fields that were just written stalls the
  // processor.
  Delivery& delivery = frames_.deliveries.emplace_back();
  delivery.attach_id = pending.attach_id;
  if (!needs_scene) delivery.view = view_frame(sight.view);
  delivery.ack = pending.ack.value_or(0);
  delivery.last_refused = std::exchange(pending.last_refused, 0);
  delivery.has_ack = pending.ack.has_value();
  delivery.has_scene = needs_scene;
  delivery.is_malformed = pending.is_malformed;

  const std::size_t start = frames_.bytes.size();
  if (sight.has_own_frame) {
    add_room_data(&Envelope::initFrame, [&](auto body) {
      simulation.write_own_frame(player, body);
      return true;
    });
  }
  if (needs_scene || pending.wants_snapshot) {
    add_room_data(&Envelope::initSnapshot, [&](auto body) {
      simulation.write_snapshot(player, body);
      return true;
    });
  }
  append(frames_.bytes, pending.own_messages);
  delivery.own = slice_from(start);

  pending.needs_everything = pending.wants_snapshot = false;
  pending.ack.reset();
  pending.own_messages.clear();

  const bool has_news =
      delivery.has_ack || delivery.view.size + delivery.own.size + frames_.chat.size > 0;
  if (!has_news) frames_.deliveries.pop_back();
  return has_news;
}

Slice FrameEncoder::view_frame(std::uint32_t view) {
  if (view >= views_.size()) views_.resize(view + 1);
  if (!views_[view]) {
    views_[view] = add_room_data(&Envelope::initFrame, [&](auto body) {
      return machine_.simulation().write_frame(view, body);
    });
  }
  return *views_[view];
}

Slice FrameEncoder::slice_from(std::size_t start) const {
  return {static_cast<std::uint32_t>(start),
          static_cast<std::uint32_t>(frames_.bytes.size() - start)};
}

}  // namespace troupe::room
