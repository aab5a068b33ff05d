#include "actors/session/client_writer.hpp"

#include "net/message_splitter.hpp"
#include "room/messages.hpp"
#include "troupe/wire.hpp"

namespace troupe::actors {
namespace {

using ServerMessage = wire::ServerMessage::Builder;

void write_addresses(const std::vector<store::Address>& addresses,
                     capnp::List<wire::Address>::Builder list) {
  room::write_each(list, addresses, [](const store::Address& address, auto out) {
    out.setHost(address.host);
    out.setPort(address.port);
  });
}

void write_udp_offer(const net::udp::Server::Offer& offer, const store::Address& address,
                     wire::UdpOffer::Builder out) {
  out.setHost(address.host);
  out.setPort(address.port);
  out.setConnection(offer.connection);
  out.setClientKey(room::as_data(offer.client_key));
  out.setNodeKey(room::as_data(offer.node_key));
}

/// `room` is a store::Room or a Travel::RoomInfo.
void write_room_info(const auto& room, int players, wire::RoomInfo::Builder out) {
  out.setId(room.id);
  out.setName(room.name);
  out.setBlueprint(room.blueprint);
  out.setKind(room.kind);
  out.setPlayers(players);
  out.setCapacity(room.capacity);
}

void write_room_row(const store::Room& row, wire::RoomInfo::Builder out) {
  write_room_info(row, row.seats, out);
}

/// Turns packed messages into plain ones. Each has its length before it, in both forms.
Bytes unpack_messages(ByteSpan framed) {
  Bytes plain;
  net::MessageSplitter().feed(framed, framed.size(), [&](ByteSpan packed) {
    const std::size_t size =
        capnp::computeUnpackedSizeInWords(room::as_data(packed)) * sizeof(capnp::word);
    const std::size_t start = plain.size() + net::MessageSplitter::header_bytes;
    plain.resize(start + size);
    boost::endian::store_little_u32(&plain[start - net::MessageSplitter::header_bytes], size);
    kj::ArrayInputStream stream(room::as_data(packed));
    capnp::_::PackedInputStream(stream).read(&plain[start], size);
    return true;
  });
  return plain;
}

}  // namespace

template <class Fill>
void ClientWriter::send(std::uint32_t request, Fill fill) {
  room::append_message(scratch_, request, fill);
  flush();
}

std::size_t ClientWriter::flush() {
  if (is_plain_) scratch_ = unpack_messages(scratch_);
  transport_->send(scratch_);
  traffic_.bytes_sent += scratch_.size();
  const std::size_t size = scratch_.size();
  scratch_.clear();
  return size;
}

std::size_t ClientWriter::backlog() const {
  const std::size_t backlog = transport_->backlog();
  return backlog - std::min(backlog, last_snapshot_bytes_);
}

void ClientWriter::enable_kept_scenes(std::span<const room::SceneId> kept) {
  kept_scenes_.emplace(wire::KEPT_SCENE_COUNT);
  for (const room::SceneId id : kept) kept_scenes_->keep(id);
}

void ClientWriter::add_scene(const room::RoomTick& when, const room::EncodedScene& scene) {
  if (kept_scenes_ && scene.id != 0) {
    if (kept_scenes_->find(scene.id) != nullptr) {
      return room::append_message(scratch_, 0, [&](ServerMessage message) {
        room::write_room_tick(when, message.initKeptScene());
        message.getKeptScene().setId(scene.id);
      });
    }
    kept_scenes_->keep(scene.id);
    room::append_message(scratch_, 0, [&](ServerMessage out) { out.setKeepScene(scene.id); });
  }
  room::append_scene(scratch_, when, scene);
}

void ClientWriter::send_tick(const room::Frames& frames, const room::Delivery& delivery) {
  if (delivery.has_scene) add_scene(frames.when, *frames.scene);
  for (const room::Slice slice : {delivery.view, frames.chat, delivery.own}) {
    append(scratch_, frames[slice]);
  }
  if (delivery.has_ack) {
    room::append_message(scratch_, 0, [&](ServerMessage out) { out.setAck(delivery.ack); });
  }
  const std::size_t size = flush();
  if (delivery.has_scene) last_snapshot_bytes_ = size;
  ++traffic_.frames;
}

void ClientWriter::send_welcome(std::uint32_t request, const LoginReply& reply, const Bytes& secret,
                                const Settings& settings, const net::udp::Server::Offer* udp) {
  const auto gateways = reply.view->gateways();
  send(request, [&](ServerMessage message) {
    auto out = message.initWelcome();
    out.setAccount(reply.login.identity.account);
    const std::string& display_name = reply.login.identity.display_name;
    if (!display_name.empty()) out.setDisplayName(display_name);
    out.setPlayer(bits_of(reply.login.identity.player));
    out.setResumeSecret(room::as_data(secret));
    room::write_profile(reply.login.profile, *reply.view->content, out.initProfile());
    out.setRoom(reply.login.room);
    out.setNode(reply.view->self.name);
    write_addresses(gateways, out.initGateways(gateways.size()));
    out.setHeartbeatMs(std::chrono::milliseconds(settings.heartbeat).count());
    out.setMaxMessageBytes(settings.max_message_bytes);
    out.setMaxChatBytes(settings.max_chat_bytes);
    if (udp != nullptr) write_udp_offer(*udp, settings.udp_advertised, out.initUdp());
  });
}

std::shared_ptr<net::Transport> ClientWriter::switch_to_udp(std::shared_ptr<net::Transport> udp) {
  send(0, [](ServerMessage out) { out.setMovedToUdp(); });
  return std::exchange(transport_, std::move(udp));
}

void ClientWriter::send_joined(const Travel::SendJoined& joined) {
  const Attached& attached = joined.attached;
  send(joined.request, [&](ServerMessage message) {
    auto out = message.initJoined();
    write_room_info(joined.room, attached.players, out.initRoom());
    out.setEpoch(attached.epoch);
    out.setTickMs(attached.tick.ms);
    out.setTickHz(attached.tick.hz);
    out.setNode(attached.node);
    out.setStay(joined.visit);
    out.setRewoundEpoch(attached.rewound_epoch);
  });
}

void ClientWriter::send_settlement(const Travel::SendSettlement& settled) {
  room::PackedReader stored(settled.settlement);
  const auto settlement = stored.root<wire::Settlement>();
  room::append_message(scratch_, 0, [&](ServerMessage out) { out.setSettlement(settlement); });
  if (const Amounts items = room::read_amounts(settlement.getRewards()); !items.empty()) {
    room::append_reward(scratch_, items, settled.profile, *settled.view->content);
  }
  flush();
}

void ClientWriter::send_left(const Travel::SendLeft& left) {
  send(left.request, [&](ServerMessage message) {
    message.initLeft().setRoom(left.room);
    message.getLeft().setReason(left.reason);
  });
}

void ClientWriter::send_rooms(std::uint32_t request, const ListRoomsReply& reply,
                              const room::Registry& kinds) {
  send(request, [&](ServerMessage message) {
    auto out = message.initRooms();
    out.setMore(reply.has_more);
    room::write_each(out.initRooms(reply.rooms->size()), *reply.rooms, write_room_row);
    std::vector<store::Room> openable;
    for (const auto& [name, row] : reply.view->content->blueprints) {
      if (row.needs_portal || kinds.is_service(row.kind)) continue;
      openable.push_back(
          {.name = name, .blueprint = name, .kind = row.kind, .capacity = row.capacity});
    }
    room::write_each(out.initBlueprints(openable.size()), openable, write_room_row);
  });
}

void ClientWriter::send_refusal(std::uint32_t request, std::string_view reason,
                                std::uint32_t input) {
  metrics_.count_refusal(reason);
  room::append_refusal(scratch_, request, reason, input);
  flush();
}

void ClientWriter::send_answer(std::uint32_t request, const room::Result& result) {
  Bytes message;
  room::append_answer(message, request, 0, result);
  send_encoded(message);
}

// Each reason that is counted becomes a series in the metrics. A game can give any text as its
// reason, so all of those are counted under one name.
void ClientWriter::send_game_refusal(std::uint32_t request, std::string_view reason) {
  metrics_.count_refusal("byRules");
  room::append_refusal(scratch_, request, reason);
  flush();
}

void ClientWriter::send_pong(std::uint32_t request) {
  send(request, [](ServerMessage out) { out.setPong(); });
}

void ClientWriter::send_encoded(ByteSpan messages) {
  append(scratch_, messages);
  flush();
}

void ClientWriter::send_goodbye(const Disconnect& message) {
  metrics_.count_goodbye(message.reason);
  transport_->set_close_reason(message.reason);
  send(0, [&](ServerMessage envelope) {
    auto out = envelope.initGoodbye();
    out.setReason(message.reason);
    out.setDetail(message.detail);
    out.setResumable(message.is_resumable);
    write_addresses(message.gateways, out.initGateways(message.gateways.size()));
  });
}

}  // namespace troupe::actors
