#include "actors/link/batch.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/overloaded.hpp"
#include "room/encoding.hpp"
#include "room/journal.hpp"

namespace troupe::actors {
namespace {

/// Gathers the slices that one peer needs, each once.
class SliceCopier {
 public:
  explicit SliceCopier(const room::Frames& frames) : frames_(frames) {}

  std::uint64_t copy(room::Slice slice) {
    if (slice.size == 0) return 0;
    const auto [known, is_new] = offsets_.try_emplace(slice.offset, bytes_.size());
    if (is_new) append(bytes_, frames_[slice]);
    return known->second | std::uint64_t{slice.size} << 32;
  }

  const Bytes& bytes() const { return bytes_; }

 private:
  const room::Frames& frames_;
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> offsets_;
  Bytes bytes_;
};

room::Slice read_slice(std::uint64_t bits) {
  return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
}

void write_frames(const room::Frames& frames, NodeId gateway, peer::Frames::Builder out) {
  const auto is_wanted = [&](const room::Delivery& each) { return each.ticket.gateway == gateway; };
  SliceCopier slices(frames);
  slices.copy(frames.chat);
  out.setChatSize(frames.chat.size);
  auto list = out.initDeliveries(std::ranges::count_if(frames.deliveries, is_wanted));
  for (unsigned i = 0; const room::Delivery& delivery : frames.deliveries) {
    if (!is_wanted(delivery)) continue;
    auto entry = list[i++];
    entry.setTicket(delivery.ticket.serial);
    entry.setScene(slices.copy(delivery.scene));
    entry.setView(slices.copy(delivery.view));
    entry.setOwn(slices.copy(delivery.own));
    entry.setAck(delivery.ack);
    entry.setHasAck(delivery.has_ack);
    entry.setIsMalformed(delivery.is_malformed);
  }
  out.setBytes(room::as_data(slices.bytes()));
}

Relay read_frames(peer::Frames::Reader in, NodeId gateway) {
  room::Frames frames{copy_of(room::as_bytes(in.getBytes())), {0, in.getChatSize()}};
  frames.deliveries.reserve(in.getDeliveries().size());
  for (const auto entry : in.getDeliveries()) {
    frames.deliveries.push_back({{gateway, entry.getTicket()},
                                 read_slice(entry.getScene()),
                                 read_slice(entry.getView()),
                                 read_slice(entry.getOwn()),
                                 entry.getAck(),
                                 entry.getHasAck(),
                                 entry.getIsMalformed()});
  }
  return {std::make_shared<const room::Frames>(std::move(frames))};
}

void write_item(const PeerItem& item, NodeId to, peer::Item::Builder out) {
  const Overloaded write{
      [&](const Submit& submit) { room::write_input(submit.input, out.initInput()); },
      [&](const Relay& relay) { write_frames(*relay.frames, to, out.initFrames()); },
      [&](const Route& route) {
        out.initRoute().setRoom(route.room);
        room::write_input(route.input, out.getRoute().initInput());
      },
      [&](const Resync& resync) { out.setResync(bits_of(resync.player)); },
      [&](const Seated& seated) {
        auto entry = out.initSeated();
        entry.setEpoch(seated.epoch);
        entry.setTickMs(seated.tick_ms);
        entry.setPlayers(seated.players);
        entry.setNode(seated.node);
      },
      [&](const AtPortal& portal) {
        out.initAtPortal().setDestination(portal.destination);
        room::write_way(portal.way, out.getAtPortal().initWay());
      },
      [&](const Unseated& unseated) { out.setUnseated(unseated.moved_to); }};
  std::visit(
      [&](const auto& message) {
        if constexpr (requires { message.ticket; }) out.setTicket(message.ticket.serial);
        write(message);
      },
      item);
}

std::optional<PeerItem> read_item(peer::Item::Reader in, const BatchHeader& header) {
  const Ticket theirs{header.from, in.getTicket()};
  const Ticket ours{header.to, in.getTicket()};
  switch (in.which()) {
    case peer::Item::INPUT:
      return Submit{theirs, room::read_input(in.getInput())};
    case peer::Item::ROUTE:
      return Route{header.to, in.getRoute().getRoom(), theirs,
                   room::read_input(in.getRoute().getInput())};
    case peer::Item::RESYNC:
      return Resync{theirs, ObjectId{in.getResync()}};
    case peer::Item::FRAMES:
      return read_frames(in.getFrames(), header.to);
    case peer::Item::SEATED:
      return Seated{.ticket = ours,
                    .epoch = in.getSeated().getEpoch(),
                    .tick_ms = static_cast<int>(in.getSeated().getTickMs()),
                    .players = static_cast<int>(in.getSeated().getPlayers()),
                    .node = room::as_string(in.getSeated().getNode())};
    case peer::Item::AT_PORTAL:
      return AtPortal{ours, room::as_string(in.getAtPortal().getDestination()),
                      room::read_way(in.getAtPortal().getWay())};
    case peer::Item::UNSEATED:
      return Unseated{ours, in.getUnseated()};
  }
  return std::nullopt;
}

// A vector's storage is aligned for words.
capnp::FlatArrayMessageReader reader_of(const PeerBatch& batch) {
  const auto* words = reinterpret_cast<const capnp::word*>(batch.data());
  return {kj::arrayPtr(words, batch.size() / sizeof(capnp::word)),
          {.traversalLimitInWords = batch.size()}};
}

}  // namespace

PeerBatch encode_batch(const BatchHeader& header, std::span<const PeerItem> items) {
  room::StackBuilder<1024> builder;
  auto out = builder.init<peer::Batch>();
  out.setFrom(header.from);
  out.setTo(header.to);
  out.setConversation(header.conversation);
  out.setReceived(header.received);
  switch (header.kind) {
    case peer::Batch::HELLO:
      out.setHello();
      break;
    case peer::Batch::WELCOME:
      out.setWelcome();
      break;
    case peer::Batch::RESET:
      out.setReset();
      break;
    case peer::Batch::FAREWELL:
      out.setFarewell();
      break;
    case peer::Batch::ITEMS:
      auto list = out.initItems(items.size());
      for (unsigned i = 0; i < items.size(); ++i) write_item(items[i], header.to, list[i]);
  }
  PeerBatch batch(capnp::computeSerializedSizeInWords(builder.message()) * sizeof(capnp::word));
  kj::ArrayOutputStream stream(kj::arrayPtr(batch.data(), batch.size()));
  capnp::writeMessage(stream, builder.message());
  return batch;
}

std::pair<BatchHeader, std::vector<PeerItem>> decode_batch(const PeerBatch& batch) {
  auto reader = reader_of(batch);
  const auto in = reader.getRoot<peer::Batch>();
  const BatchHeader header{in.getFrom(), in.getTo(), in.getConversation(), in.getReceived(),
                           in.which()};
  std::vector<PeerItem> items;
  if (in.isItems()) {
    items.reserve(in.getItems().size());
    for (const auto entry : in.getItems()) {
      if (auto item = read_item(entry, header)) items.push_back(std::move(*item));
    }
  }
  return {header, std::move(items)};
}

NodeId sender_of(const PeerBatch& batch) {
  return reader_of(batch).getRoot<peer::Batch>().getFrom();
}

}  // namespace troupe::actors
