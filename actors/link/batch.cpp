#include "actors/link/batch.hpp"

#include <cstring>

#include "core/overloaded.hpp"
#include "room/encoding.hpp"
#include "room/journal.hpp"
#include "troupe/wire.hpp"

namespace troupe::actors {
namespace {

const room::GameInput* game_input_of(const PeerItem& item) {
  const auto* submit = std::get_if<SubmitInput>(&item);
  return submit == nullptr ? nullptr : std::get_if<room::GameInput>(&submit->input.what);
}

/// Neighbouring game inputs share one entry of the batch. Each other item has an entry of its own.
std::vector<std::span<const PeerItem>> split_into_entries(std::span<const PeerItem> items) {
  std::vector<std::span<const PeerItem>> parts;
  while (!items.empty()) {
    const auto inputs = std::ranges::find(items, nullptr, game_input_of) - items.begin();
    parts.push_back(items.first(std::max<std::size_t>(1, inputs)));
    items = items.subspan(parts.back().size());
  }
  return parts;
}

void write_game_inputs(std::span<const PeerItem> items, peer::GameInputs::Builder out) {
  std::size_t words = 0;
  room::write_each(out.initEntries(items.size()), items, [&](const PeerItem& item, auto entry) {
    const auto& submit = std::get<SubmitInput>(item);
    const room::GameInput& input = *game_input_of(item);
    entry.setAttachId(submit.attach_id.serial);
    entry.setLogin(input.login);
    entry.setPlayer(bits_of(submit.input.player));
    entry.setNumber(input.number);
    entry.setWords(input.body.size());
    entry.setIsLate(input.is_late);
    entry.setIsMessage(input.is_message);
    words += input.body.size();
  });
  std::uint8_t* next = out.initBodies(words * sizeof(capnp::word)).begin();
  for (const PeerItem& item : items) {
    const room::Payload& body = game_input_of(item)->body;
    const auto bytes = kj::arrayPtr(body.data(), body.size()).asBytes();
    next = std::copy_n(bytes.begin(), bytes.size(), next);
  }
}

InputBatch read_game_inputs(peer::GameInputs::Reader in) {
  ByteSpan bodies = room::as_bytes(in.getBodies());
  InputBatch inputs;
  inputs.entries.reserve(in.getEntries().size());
  for (const auto entry : in.getEntries()) {
    const std::size_t size = std::size_t{entry.getWords()} * sizeof(capnp::word);
    if (size > bodies.size()) throw std::invalid_argument("a game input without its body");
    auto& [attach_serial, player, input] = inputs.entries.emplace_back();
    attach_serial = entry.getAttachId();
    player = ObjectId{entry.getPlayer()};
    input.login = entry.getLogin();
    input.number = entry.getNumber();
    input.is_late = entry.getIsLate();
    input.is_message = entry.getIsMessage();
    input.body.resize(entry.getWords(), boost::container::default_init);
    std::memcpy(input.body.data(), bodies.data(), size);
    bodies = bodies.subspan(size);
  }
  return inputs;
}

void write_item(const PeerItem& item, NodeId to, SentScenes& scenes, peer::Item::Builder out) {
  const Overloaded write{
      [&](const SubmitInput& submit) { room::write_input(submit.input, out.initInput()); },
      [&](const RelayFrames& relay) { write_relay(relay, to, scenes, out.initFrames()); },
      [&](const RouteToRoom& route) {
        out.initRoute().setRoom(route.room);
        room::write_input(route.input, out.getRoute().initInput());
        if (route.refused_up_to) out.getRoute().setRefusedUpTo(*route.refused_up_to);
      },
      [](const InputBatch&) {
        throw std::logic_error("only the receiving side makes an InputBatch");
      },
      [&](InboxChanged) { out.setInboxChanged(); },
      [&](const ResyncRequest& resync) { out.setResync(bits_of(resync.player)); },
      [&](const Attached& attached) {
        auto entry = out.initSeated();
        entry.setEpoch(attached.epoch);
        entry.setTickMs(attached.tick.ms);
        entry.setTickHz(attached.tick.hz);
        entry.setPlayers(attached.players);
        entry.setNode(attached.node);
        entry.setRewoundEpoch(attached.rewound_epoch);
        entry.setLastInput(attached.last_input);
      },
      [&](const PortalReached& portal) {
        out.initAtPortal().setDestination(portal.destination);
        room::write_entry_context(portal.entry, out.getAtPortal().initEntry());
      },
      [&](const Detached& detached) {
        out.setUnseated(detached.moved_to);
        out.setHasNoRoute(detached.cause == Detached::Cause::no_route);
      }};
  std::visit(
      [&](const auto& message) {
        if constexpr (requires { message.attach_id; }) out.setAttachId(message.attach_id.serial);
        write(message);
      },
      item);
}

RouteToRoom read_route(peer::Item::Route::Reader in, NodeId owner, AttachId attach_id) {
  RouteToRoom route{owner, in.getRoom(), attach_id, room::read_input(in.getInput())};
  if (in.getRefusedUpTo() >= 0) route.refused_up_to = in.getRefusedUpTo();
  return route;
}

Detached read_detached(peer::Item::Reader in, AttachId attach_id) {
  using enum Detached::Cause;
  if (in.getUnseated() != 0) return {attach_id, moved, in.getUnseated()};
  return {attach_id, in.getHasNoRoute() ? no_route : visit_ended};
}

std::optional<PeerItem> read_item(peer::Item::Reader in, NodeId from, NodeId to,
                                  ReceivedScenes& scenes) {
  const AttachId theirs{from, in.getAttachId()};
  const AttachId ours{to, in.getAttachId()};
  switch (in.which()) {
    case peer::Item::INPUT:
      return SubmitInput{theirs, room::read_input(in.getInput())};
    case peer::Item::GAME_INPUTS:
      return read_game_inputs(in.getGameInputs());
    case peer::Item::ROUTE:
      return read_route(in.getRoute(), to, theirs);
    case peer::Item::RESYNC:
      return ResyncRequest{theirs, ObjectId{in.getResync()}};
    case peer::Item::FRAMES:
      return read_relay(in.getFrames(), to, scenes);
    case peer::Item::SEATED:
      return Attached{
          .attach_id = ours,
          .epoch = in.getSeated().getEpoch(),
          .tick = {static_cast<int>(in.getSeated().getTickMs()), in.getSeated().getTickHz()},
          .players = static_cast<int>(in.getSeated().getPlayers()),
          .node = room::as_string(in.getSeated().getNode()),
          .rewound_epoch = in.getSeated().getRewoundEpoch(),
          .last_input = in.getSeated().getLastInput()};
    case peer::Item::AT_PORTAL:
      return PortalReached{ours, room::as_string(in.getAtPortal().getDestination()),
                           room::read_entry_context(in.getAtPortal().getEntry())};
    case peer::Item::UNSEATED:
      return read_detached(in, ours);
    case peer::Item::INBOX_CHANGED:
      return InboxChanged{to};
  }
  return std::nullopt;
}

template <class Fill>
void append_batch(Bytes& out, Fill fill) {
  // Scratch memory, which saves an allocation for each batch. The builder needs it to be zeroed,
  // and zeroes what it has used when it is destroyed.
  thread_local capnp::word first_segment[4096] = {};
  capnp::MallocMessageBuilder message(first_segment);
  fill(message.initRoot<peer::Batch>());
  room::append_plain(out, message);
}

}  // namespace

void append_hello(Bytes& out, NodeId from, NodeId to) {
  append_batch(out, [&](peer::Batch::Builder batch) {
    batch.initHello().setFrom(from);
    batch.getHello().setTo(to);
  });
}

void append_farewell(Bytes& out) {
  append_batch(out, [](peer::Batch::Builder batch) { batch.setFarewell(); });
}

void append_items(Bytes& out, std::span<const PeerItem> items, NodeId to, SentScenes& scenes) {
  append_batch(out, [&](peer::Batch::Builder batch) {
    const auto parts = split_into_entries(items);
    room::write_each(batch.initItems(parts.size()), parts, [&](auto part, auto entry) {
      game_input_of(part.front()) != nullptr ? write_game_inputs(part, entry.initGameInputs())
                                             : write_item(part.front(), to, scenes, entry);
    });
  });
}

void read_items(capnp::List<peer::Item>::Reader items, NodeId from, NodeId to,
                ReceivedScenes& scenes, const std::function<void(PeerItem&)>& take) {
  for (const auto entry : items) {
    if (auto item = read_item(entry, from, to, scenes)) take(*item);
  }
}

}  // namespace troupe::actors
