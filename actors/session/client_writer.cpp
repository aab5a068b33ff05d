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

void write_room_info(const store::Room& room, wire::RoomInfo::Builder out) {
  out.setId(room.id);
  out.setName(room.name);
  out.setBlueprint(room.blueprint);
  out.setKind(room.kind);
  out.setPlayers(room.seats);
  out.setCapacity(room.capacity);
}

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

std::size_t ClientWriter::arrears() const {
  const std::size_t backlog = transport_->backlog();
  return backlog - std::min(backlog, allowance_);
}

void ClientWriter::keep_scenes_from_now_on(std::span<const room::SceneId> kept) {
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

void ClientWriter::tick(const room::Frames& frames, const room::Delivery& delivery) {
  if (delivery.has_scene) add_scene(frames.when, *frames.scene);
  for (const room::Slice slice : {delivery.view, frames.chat, delivery.own}) {
    append(scratch_, frames[slice]);
  }
  if (delivery.has_ack) {
    room::append_message(scratch_, 0, [&](ServerMessage out) { out.setAck(delivery.ack); });
  }
  const std::size_t size = flush();
  if (delivery.has_scene) allowance_ = size;
  ++traffic_.frames;
}

void ClientWriter::welcome(std::uint32_t request, const LoginReply& admitted, const Bytes& secret,
                           const Settings& settings, const net::udp::Server::Offer* udp) {
  const auto gateways = admitted.view->gateways();
  send(request, [&](ServerMessage message) {
    auto out = message.initWelcome();
    out.setAccount(admitted.login.identity.account);
    const std::string& display_name = admitted.login.identity.display_name;
    if (!display_name.empty()) out.setDisplayName(display_name);
    out.setPlayer(bits_of(admitted.login.identity.player));
    out.setResumeSecret(room::as_data(secret));
    room::write_profile(admitted.login.profile, *admitted.view->content, out.initProfile());
    out.setRoom(admitted.login.room);
    out.setNode(admitted.view->self.name);
    write_addresses(gateways, out.initGateways(gateways.size()));
    out.setHeartbeatMs(std::chrono::milliseconds(settings.heartbeat).count());
    out.setMaxMessageBytes(settings.max_message_bytes);
    out.setMaxChatBytes(settings.max_chat_bytes);
    if (udp != nullptr) write_udp_offer(*udp, settings.udp_advertised, out.initUdp());
  });
}

std::shared_ptr<net::Transport> ClientWriter::move_to(std::shared_ptr<net::Transport> udp) {
  send(0, [](ServerMessage out) { out.setMovedToUdp(); });
  return std::exchange(transport_, std::move(udp));
}

void ClientWriter::joined(const Travel::SendJoined& joined) {
  const store::Room& room = joined.room;
  const Attached& seated = joined.seated;
  send(joined.request, [&](ServerMessage message) {
    auto out = message.initJoined();
    write_room_info(room, out.initRoom());
    out.getRoom().setPlayers(seated.players);
    out.setEpoch(seated.epoch);
    out.setTickMs(seated.tick.ms);
    out.setTickHz(seated.tick.hz);
    out.setNode(seated.node);
    out.setStay(joined.visit);
    out.setRewoundEpoch(seated.rewound_epoch);
  });
}

void ClientWriter::settlement(const Travel::SendSettlement& settled) {
  room::PackedReader stored(settled.settlement);
  const auto settlement = stored.root<wire::Settlement>();
  room::append_message(scratch_, 0, [&](ServerMessage out) { out.setSettlement(settlement); });
  if (const Amounts items = room::read_amounts(settlement.getRewards()); !items.empty()) {
    room::append_reward(scratch_, items, settled.profile, *settled.view->content);
  }
  flush();
}

void ClientWriter::left(std::uint32_t request, RoomId room, const std::string& reason) {
  send(request, [&](ServerMessage message) {
    message.initLeft().setRoom(room);
    message.getLeft().setReason(reason);
  });
}

void ClientWriter::rooms(std::uint32_t request, const ListRoomsReply& page,
                         const room::Registry& kinds) {
  send(request, [&](ServerMessage message) {
    auto out = message.initRooms();
    out.setMore(page.has_more);
    room::write_each(out.initRooms(page.rooms->size()), *page.rooms, write_room_info);
    std::vector<store::Room> openable;
    for (const auto& [name, row] : page.view->content->blueprints) {
      if (row.needs_portal || kinds.is_service(row.kind)) continue;
      openable.push_back(
          {.name = name, .blueprint = name, .kind = row.kind, .capacity = row.capacity});
    }
    room::write_each(out.initBlueprints(openable.size()), openable, write_room_info);
  });
}

void ClientWriter::refusal(std::uint32_t request, std::string_view reason, std::uint32_t input) {
  metrics_.count_refusal(reason);
  room::append_refusal(scratch_, request, reason, input);
  flush();
}

void ClientWriter::answer(std::uint32_t request, const room::Result& result) {
  Bytes message;
  room::append_answer(message, request, 0, result);
  pass_on(message);
}

// Each text that is counted becomes a series of its own, and a game's may be any.
void ClientWriter::refusal_by_rules(std::uint32_t request, std::string_view reason) {
  metrics_.count_refusal("byRules");
  room::append_refusal(scratch_, request, reason);
  flush();
}

void ClientWriter::pong(std::uint32_t request) {
  send(request, [](ServerMessage out) { out.setPong(); });
}

void ClientWriter::pass_on(ByteSpan messages) {
  append(scratch_, messages);
  flush();
}

void ClientWriter::goodbye(const Disconnect& dismissal) {
  metrics_.count_goodbye(dismissal.reason);
  transport_->set_close_reason(dismissal.reason);
  send(0, [&](ServerMessage message) {
    auto out = message.initGoodbye();
    out.setReason(dismissal.reason);
    out.setDetail(dismissal.detail);
    out.setResumable(dismissal.is_resumable);
    write_addresses(dismissal.gateways, out.initGateways(dismissal.gateways.size()));
  });
}

}  // namespace troupe::actors
