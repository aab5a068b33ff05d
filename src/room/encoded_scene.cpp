#include "room/encoded_scene.hpp"

#include <boost/endian/conversion.hpp>
#include <map>

#include "core/crypto.hpp"
#include "room/encoding.hpp"
#include "room/packing.hpp"

namespace troupe::room {
namespace {

constexpr std::size_t min_kept_scene_bytes = 1024;

SceneId digest_of_scene(ByteSpan body) {
  constexpr std::size_t digits = 2 * sizeof(SceneId);
  return std::max<SceneId>(1, std::stoull(hash_of(body).substr(0, digits), nullptr, 16));
}

void append_packed_words(Bytes& out, kj::ArrayPtr<const capnp::word> words) {
  const std::size_t start = out.size();
  out.resize(start + max_packed_bytes(words.size()));
  out.resize(pack_words(words, &out[start]) - out.data());
}

}  // namespace

SharedScene encode_scene(capnp::AnyPointer::Reader body) {
  std::vector<std::uint64_t> flat(body.targetSize().wordCount + 1);
  const auto words = kj::arrayPtr(reinterpret_cast<capnp::word*>(flat.data()), flat.size());
  capnp::FlatMessageBuilder(words).getRoot<capnp::AnyPointer>().set(body);
  const ByteSpan bytes = as_bytes(words.asBytes());

  const auto encode = [&](SceneId id) {
    EncodedScene scene{id, static_cast<std::uint32_t>(flat.size())};
    append_packed_words(scene.packed, words);
    scene.packed.shrink_to_fit();
    return std::make_shared<const EncodedScene>(std::move(scene));
  };
  if (bytes.size() < min_kept_scene_bytes) return encode(0);

  thread_local std::map<SceneId, std::weak_ptr<const EncodedScene>> in_use;
  const SceneId id = digest_of_scene(bytes);
  if (SharedScene known = in_use[id].lock()) return known;
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  SharedScene scene = encode(id);
  in_use[id] = scene;
  return scene;
}

void append_scene(Bytes& out, const RoomTick& when, const EncodedScene& scene) {
  StackBuilder<16> builder;
  write_room_tick(when, builder.init<wire::ServerMessage>().initScene());
  // The envelope's last word is its pointer to the body, which is still null. An encoded scene
  // begins with a pointer to its body, and pointers are relative. So the scene can take that word's
  // place.
  const auto envelope = builder.message().getSegmentsForOutput()[0];
  const auto head = envelope.slice(0, envelope.size() - 1);
  capnp::word segment_table[1] = {};
  boost::endian::store_little_u32(
      kj::arrayPtr(segment_table, 1).asBytes().begin() + sizeof(std::uint32_t),
      head.size() + scene.words);

  const std::size_t start = out.size();
  out.resize(start + sizeof(std::uint32_t));
  append_packed_words(out, segment_table);
  append_packed_words(out, head);
  append(out, scene.packed);
  boost::endian::store_little_u32(&out[start], out.size() - start - sizeof(std::uint32_t));
}

}  // namespace troupe::room
