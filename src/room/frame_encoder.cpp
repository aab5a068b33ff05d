#include "room/frame_encoder.hpp"

#include <algorithm>
#include <utility>

#include "room/encoding.hpp"
#include "room/messages.hpp"
#include "troupe/reason.hpp"

namespace troupe::room {

using Envelope = wire::ServerMessage::Builder;

void Recipient::refuse(InputNumber input, std::string_view reason) {
  if (reason == reason::malformed) {
    is_malformed = true;
  } else if (input == 0 || input > refused_before) {
    append_refusal(notices, 0, reason, input);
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
  frames_.chat = since(0);
}

/// `write` fills the body, and returns false to add nothing after all.
template <class Write>
Slice FrameEncoder::add(wire::RoomData::Builder (Envelope::*init)(), Write write) {
  const std::size_t start = frames_.bytes.size();
  // The builder zeroes what it has used, so this stays clean from room to room.
  thread_local capnp::word scratch[2048] = {};
  capnp::MallocMessageBuilder message(scratch);
  auto data = (message.initRoot<wire::ServerMessage>().*init)();
  write_room_tick(frames_.when, data);
  if (write(data.initBody())) append_framed(frames_.bytes, message);
  return since(start);
}

bool FrameEncoder::encode_for(ObjectId player, Recipient& viewer) {
  Simulation& simulation = machine_.simulation();
  const bool afresh = viewer.needs_everything || content_switched_;
  if (afresh && !frames_.scene) frames_.scene = machine_.scene();
  const Sight sight = afresh ? Sight{} : simulation.sight_of(player);
  // It is filled in its place, since copying fields that were just written stalls the processor.
  Delivery& delivery = frames_.deliveries.emplace_back();
  delivery.attach_id = viewer.attach_id;
  if (!afresh) delivery.view = view(sight.view);
  delivery.ack = viewer.ack.value_or(0);
  delivery.last_refused = std::exchange(viewer.last_refused, 0);
  delivery.has_ack = viewer.ack.has_value();
  delivery.has_scene = afresh;
  delivery.is_malformed = viewer.is_malformed;

  const std::size_t start = frames_.bytes.size();
  if (sight.has_own_frame) {
    add(&Envelope::initFrame, [&](auto body) {
      simulation.write_own_frame(player, body);
      return true;
    });
  }
  if (afresh || viewer.wants_snapshot) {
    add(&Envelope::initSnapshot, [&](auto body) {
      simulation.write_snapshot(player, body);
      return true;
    });
  }
  append(frames_.bytes, viewer.notices);
  delivery.own = since(start);

  viewer.needs_everything = viewer.wants_snapshot = false;
  viewer.ack.reset();
  viewer.notices.clear();

  const bool has_news =
      delivery.has_ack || delivery.view.size + delivery.own.size + frames_.chat.size > 0;
  if (!has_news) frames_.deliveries.pop_back();
  return has_news;
}

Slice FrameEncoder::view(std::uint32_t view) {
  if (view >= views_.size()) views_.resize(view + 1);
  if (!views_[view]) {
    views_[view] = add(&Envelope::initFrame,
                       [&](auto body) { return machine_.simulation().write_frame(view, body); });
  }
  return *views_[view];
}

Slice FrameEncoder::since(std::size_t start) const {
  return {static_cast<std::uint32_t>(start),
          static_cast<std::uint32_t>(frames_.bytes.size() - start)};
}

}  // namespace troupe::room
