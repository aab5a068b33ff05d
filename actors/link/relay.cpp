#include "actors/link/relay.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "room/encoding.hpp"
#include "troupe/wire.hpp"

namespace troupe::actors {
namespace {

/// Lists the slices that one peer needs, and then copies them all at once.
class SliceCopier {
 public:
  void clear() {
    slices_.clear();
    size_ = 0;
  }

  /// Returns where the slice will be in the peer's bytes: the offset in the low 32 bits, and the
  /// size in the high 32 bits.
  std::uint64_t add(room::Slice slice) {
    // Neighbours are copied as one.
    if (slices_.empty() || slices_.back().offset + slices_.back().size != slice.offset) {
      slices_.push_back({slice.offset, 0});
    }
    slices_.back().size += slice.size;
    return std::exchange(size_, size_ + slice.size) | std::uint64_t{slice.size} << 32;
  }

  void copy(const room::Frames& frames, peer::Frames::Builder out) const {
    std::uint8_t* next = out.initBytes(size_).begin();
    for (const room::Slice slice : slices_) {
      next = std::copy_n(frames[slice].data(), slice.size, next);
    }
  }

 private:
  std::vector<room::Slice> slices_;
  std::uint32_t size_ = 0;
};

/// Writes the deliveries for one peer. It keeps its memory from one relay to the next.
class RelayWriter {
 public:
  void write(const room::Frames& frames, NodeId gateway, peer::Frames::Builder out) {
    slices_.clear();
    view_indexes_.clear();
    views_.assign(1, 0);
    extras_.clear();
    has_scene_ = false;

    slices_.add(frames.chat);
    out.setChatSize(frames.chat.size);
    const auto is_wanted = [&](const room::Delivery& each) {
      return each.attach_id.gateway == gateway;
    };
    auto list = out.initDeliveries(std::ranges::count_if(frames.deliveries, is_wanted));
    for (unsigned index = 0; const room::Delivery& delivery : frames.deliveries) {
      if (!is_wanted(delivery)) continue;
      write_delivery(delivery, index, list[index]);
      ++index;
    }
    out.setViews(kj::arrayPtr(std::as_const(views_).data(), views_.size()));
    room::write_each(out.initExtras(extras_.size()), extras_, [](const Extra& extra, auto entry) {
      entry.setDelivery(extra.delivery);
      entry.setLastRefused(extra.last_refused);
      entry.setOwn(extra.own);
    });
    slices_.copy(frames, out);
  }

  /// Whether any delivery of the last write() needs the scene.
  bool has_scene() const { return has_scene_; }

 private:
  /// The fields that few deliveries have. They are listed apart, to keep the others small.
  struct Extra {
    std::uint32_t delivery = 0;
    std::uint32_t last_refused = 0;
    std::uint64_t own = 0;
  };

  void write_delivery(const room::Delivery& delivery, unsigned index, peer::Delivery::Builder out) {
    out.setAttachId(delivery.attach_id.serial);
    out.setAck(delivery.ack);
    out.setHasAck(delivery.has_ack);
    out.setHasScene(delivery.has_scene);
    out.setIsMalformed(delivery.is_malformed);
    has_scene_ |= delivery.has_scene;
    if (delivery.view.size > 0) {
      const auto [view, is_new] = view_indexes_.try_emplace(delivery.view.offset, views_.size());
      if (is_new) views_.push_back(slices_.add(delivery.view));
      out.setView(view->second);
    }
    if (delivery.own.size > 0 || delivery.last_refused != 0) {
      extras_.push_back({index, delivery.last_refused, slices_.add(delivery.own)});
    }
  }

  SliceCopier slices_;
  boost::unordered_flat_map<std::uint32_t, std::uint16_t> view_indexes_;  ///< By a view's offset.
  std::vector<std::uint64_t> views_;  ///< Index 0 stands for no view.
  std::vector<Extra> extras_;
  bool has_scene_ = false;
};

room::Slice read_slice(std::uint64_t bits, const Bytes& bytes) {
  const room::Slice slice{static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
  if (std::size_t{slice.offset} + slice.size > bytes.size()) {
    throw std::invalid_argument("a delivery without its bytes");
  }
  return slice;
}

void write_scene(const room::Frames& frames, SentScenes& sent, peer::Scene::Builder out) {
  const room::EncodedScene& scene = *frames.scene;
  room::write_room_tick(frames.when, out);
  out.setId(scene.id);
  if (sent.find(scene.id) != nullptr) return;
  if (scene.id != 0) sent.keep(scene.id);
  out.setWords(scene.words);
  out.setPacked(room::as_data(scene.packed));
}

room::SharedScene read_scene(peer::Scene::Reader in, ReceivedScenes& received) {
  if (!in.hasPacked()) {
    if (const room::SharedScene* kept = received.find(in.getId())) return *kept;
    throw std::invalid_argument("a scene that it has not sent");
  }
  auto scene = std::make_shared<const room::EncodedScene>(
      room::EncodedScene{in.getId(), in.getWords(), copy_of(room::as_bytes(in.getPacked()))});
  if (scene->id != 0) received.keep(scene->id, scene);
  return scene;
}

}  // namespace

void write_relay(const RelayFrames& relay, NodeId gateway, SentScenes& scenes,
                 peer::Frames::Builder out) {
  // It holds only scratch memory, which all the links of a loop share.
  thread_local RelayWriter writer;
  writer.write(*relay.frames, gateway, out);
  if (writer.has_scene()) write_scene(*relay.frames, scenes, out.initScene());
}

RelayFrames read_relay(peer::Frames::Reader in, NodeId gateway, ReceivedScenes& scenes) {
  room::Frames frames{copy_of(room::as_bytes(in.getBytes()))};
  frames.chat = read_slice(std::uint64_t{in.getChatSize()} << 32, frames.bytes);
  if (in.hasScene()) {
    frames.scene = read_scene(in.getScene(), scenes);
    frames.when = room::read_room_tick(in.getScene());
  }
  const auto views = in.getViews();
  frames.deliveries.reserve(in.getDeliveries().size());
  for (const auto entry : in.getDeliveries()) {
    if (entry.getView() >= views.size() || (entry.getHasScene() && !frames.scene)) {
      throw std::invalid_argument("a delivery without its view or its scene");
    }
    frames.deliveries.push_back({.attach_id = {gateway, entry.getAttachId()},
                                 .view = read_slice(views[entry.getView()], frames.bytes),
                                 .ack = entry.getAck(),
                                 .has_ack = entry.getHasAck(),
                                 .has_scene = entry.getHasScene(),
                                 .is_malformed = entry.getIsMalformed()});
  }
  for (const auto extra : in.getExtras()) {
    room::Delivery& delivery = frames.deliveries.at(extra.getDelivery());
    delivery.own = read_slice(extra.getOwn(), frames.bytes);
    delivery.last_refused = extra.getLastRefused();
  }
  return {std::make_shared<const room::Frames>(std::move(frames))};
}

}  // namespace troupe::actors
