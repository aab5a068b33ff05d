#include <gtest/gtest.h>

#include "room/encoded_scene.hpp"
#include "room/encoding.hpp"
#include "troupe/core.hpp"

namespace troupe::room {
namespace {

/// Runs of words, each run with its own share of zero bytes. Some are longer than a packed run.
Bytes runs_of_words(Random& random) {
  Bytes bytes;
  for (auto runs = random.below(8); runs > 0; --runs) {
    const auto zeros_in_eight = random.below(9);
    const auto words = random.below(4) == 0 ? 250 + random.below(300) : random.below(6);
    for (std::size_t i = 0; i < words * sizeof(capnp::word); ++i) {
      bytes.push_back(random.below(8) < zeros_in_eight ? 0 : 1 + random.below(255));
    }
  }
  return bytes;
}

TEST(Packing, GivesTheBytesThatTheLibraryGives) {
  Random random{1};
  for (int trial = 0; trial < 500; ++trial) {
    // Small segments, so that messages have any number of them.
    capnp::MallocMessageBuilder message(1 + random.below(64),
                                        capnp::AllocationStrategy::FIXED_SIZE);
    auto list =
        message.getRoot<capnp::AnyPointer>().initAs<capnp::List<capnp::Data>>(random.below(6));
    for (unsigned i = 0; i < list.size(); ++i) list.set(i, as_data(runs_of_words(random)));

    kj::VectorOutputStream expected;
    capnp::writePackedMessage(expected, message);
    ASSERT_EQ(pack(message), copy_of(as_bytes(expected.getArray()))) << "trial " << trial;
  }
}

SharedScene scene_holding(const Bytes& bytes) {
  capnp::MallocMessageBuilder message(4);
  message.initRoot<wire::Message>().setValue(as_data(bytes));
  return encode_scene(message.getRoot<capnp::AnyPointer>().asReader());
}

TEST(EncodedScene, ReadsBackInAnyEnvelope) {
  Random random{2};
  for (std::uint32_t trial = 0; trial < 200; ++trial) {
    const Bytes bytes = runs_of_words(random);
    const RoomTick when{trial, trial % 3, trial % 2 * random.next()};
    Bytes framed;
    append_scene(framed, when, *scene_holding(bytes));

    PackedReader message(ByteSpan(framed).subspan(sizeof(std::uint32_t)));
    const auto scene = message.root<wire::ServerMessage>().getScene();
    EXPECT_EQ(scene.getRoom(), trial);
    EXPECT_EQ(scene.getEpoch(), when.epoch);
    EXPECT_EQ(scene.getTick(), when.tick);
    ASSERT_EQ(copy_of(as_bytes(scene.getBody().getAs<wire::Message>().getValue())), bytes);
  }
}

TEST(EncodedScene, HasAnIdThatFollowsItsBodyUnlessItIsSmall) {
  Bytes bytes(2000, 7);
  const SharedScene scene = scene_holding(bytes);
  EXPECT_NE(scene->id, 0U);
  EXPECT_EQ(scene_holding(bytes), scene);
  bytes.back() = 8;
  EXPECT_NE(scene_holding(bytes)->id, scene->id);
  EXPECT_EQ(scene_holding(Bytes(900, 7))->id, 0U);
}

}  // namespace
}  // namespace troupe::room
