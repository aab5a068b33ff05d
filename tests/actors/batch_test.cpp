#include "actors/link/batch.hpp"

#include <gtest/gtest.h>

#include "actors/room/player_map.hpp"
#include "room/encoding.hpp"
#include "troupe/core.hpp"

namespace troupe::actors {
namespace {

/// The two ends of a link, from node 1 to node 2.
class BatchTest : public testing::Test {
 protected:
  std::vector<PeerItem> carry(const std::vector<PeerItem>& items) {
    bytes_.clear();
    append_items(bytes_, items, 2, sent_);
    std::vector<PeerItem> arrived;
    room::read_plain(ByteSpan(bytes_).subspan(sizeof(std::uint32_t)), [&](auto root) {
      read_items(root.template getAs<peer::Batch>().getItems(), 1, 2, received_,
                 [&](PeerItem& item) { arrived.push_back(std::move(item)); });
    });
    return arrived;
  }

  room::Frames carry_frames(const room::Frames& frames) {
    const RelayFrames relay{std::make_shared<const room::Frames>(frames)};
    return *std::get<RelayFrames>(carry({relay}).at(0)).frames;
  }

  /// Gives the size of the batch.
  std::size_t carry_scene(room::SceneId id, std::uint64_t tick) {
    room::Frames frames;
    frames.scene = std::make_shared<const room::EncodedScene>(
        room::EncodedScene{id, 5, Bytes(scene_bytes, id)});
    frames.when = {7, 3, tick};
    frames.deliveries = {{.attach_id = {2, 1}, .has_scene = true}};
    const room::Frames arrived = carry_frames(frames);
    EXPECT_TRUE(arrived.deliveries.at(0).has_scene);
    EXPECT_EQ(arrived.scene->id, id);
    EXPECT_EQ(arrived.scene->words, 5U);
    EXPECT_EQ(arrived.scene->packed, frames.scene->packed);
    EXPECT_EQ(arrived.when.tick, tick);
    return bytes_.size();
  }

  static constexpr std::size_t scene_bytes = 10'000;

 private:
  Bytes bytes_;
  SentScenes sent_{2};
  ReceivedScenes received_{2};
};

TEST_F(BatchTest, CarriesALargeSceneOnceWhileItIsKept) {
  EXPECT_GT(carry_scene(1, 10), scene_bytes);
  EXPECT_LT(carry_scene(1, 11), 300U);
  EXPECT_GT(carry_scene(2, 12), scene_bytes);
  EXPECT_GT(carry_scene(0, 13), scene_bytes);
  EXPECT_GT(carry_scene(0, 14), scene_bytes);
  EXPECT_LT(carry_scene(1, 15), 300U);
  EXPECT_GT(carry_scene(3, 16), scene_bytes);
  EXPECT_LT(carry_scene(2, 17), 300U);
  EXPECT_GT(carry_scene(1, 18), scene_bytes);
}

TEST_F(BatchTest, CarriesOnlyWhatThePeersSessionsNeed) {
  room::Frames frames{copy_of(bytes_of("chatVIEWotherOWN")), {0, 4}};
  frames.scene = std::make_shared<const room::EncodedScene>();
  frames.deliveries = {{.attach_id = {2, 10}, .view = {4, 4}, .ack = 9, .has_ack = true},
                       {.attach_id = {3, 11}, .view = {8, 5}, .has_scene = true},
                       {.attach_id = {2, 12}, .view = {4, 4}, .own = {13, 3}, .last_refused = 6},
                       {.attach_id = {2, 13}, .is_malformed = true}};

  const room::Frames arrived = carry_frames(frames);
  EXPECT_EQ(text_of(arrived.bytes), "chatVIEWOWN");
  EXPECT_EQ(text_of(arrived[arrived.chat]), "chat");
  EXPECT_EQ(arrived.scene, nullptr);
  ASSERT_EQ(arrived.deliveries.size(), 3U);
  for (std::size_t i = 0; const std::size_t sent : {0, 2, 3}) {
    const auto fields = [](const room::Frames& of, const room::Delivery& each) {
      return std::tuple(each.attach_id.serial, text_of(of[each.view]), text_of(of[each.own]),
                        each.ack, each.has_ack, each.last_refused, each.is_malformed);
    };
    EXPECT_EQ(fields(arrived, arrived.deliveries[i++]), fields(frames, frames.deliveries[sent]));
  }
}

TEST(ReadRelay, RefusesASliceThatLiesOutsideItsBytes) {
  capnp::MallocMessageBuilder message;
  auto frames = message.initRoot<peer::Frames>();
  frames.initBytes(8);
  frames.initDeliveries(1);
  ReceivedScenes scenes(1);
  frames.initViews(1).set(0, 4 | 4ULL << 32);
  EXPECT_EQ(read_relay(frames, 2, scenes).frames->deliveries.at(0).view.size, 4U);
  frames.getViews().set(0, 4 | 5ULL << 32);
  EXPECT_THROW(read_relay(frames, 2, scenes), std::invalid_argument);
}

TEST_F(BatchTest, KeepsGameInputsInOrderWithWhatComesBetweenThem) {
  const auto input = [](std::uint32_t number, std::size_t words) {
    room::GameInput what{40, number, room::Payload(words, number), number == 1, number == 2};
    return SubmitInput{{1, 100 + number}, {ObjectId{number}, what}};
  };
  const SubmitInput chat{{1, 100}, {ObjectId{9}, room::ChatInput{40, 3, "hello"}}};
  const auto arrived = carry({input(1, 2), input(2, 9), chat, input(4, 1)});

  ASSERT_EQ(arrived.size(), 3U);
  EXPECT_EQ(std::get<room::ChatInput>(std::get<SubmitInput>(arrived[1]).input.what).text, "hello");
  EXPECT_EQ(std::get<InputBatch>(arrived[2]).entries.at(0).input.body, room::Payload(1, 4));
  const auto& entries = std::get<InputBatch>(arrived[0]).entries;
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_TRUE(entries[0].input.is_late && !entries[0].input.is_message);
  EXPECT_TRUE(entries[1].input.is_message && !entries[1].input.is_late);
  EXPECT_EQ(entries[1].attach_serial, 102U);
  EXPECT_EQ(entries[1].player, ObjectId{2});
  EXPECT_EQ(entries[1].input.login, 40);
  EXPECT_EQ(entries[1].input.number, 2U);
  EXPECT_EQ(entries[1].input.body, room::Payload(9, 2));
}

TEST(PlayerMap, HoldsWhatAnOrderedMapHolds) {
  Random random{1};
  PlayerMap<int> map;
  std::map<ObjectId, int> expected;
  for (int step = 0; step < 2000; ++step) {
    const auto player = static_cast<ObjectId>(random.below(20));
    if (random.below(2) == 0) {
      map.set(player, expected[player] = step);
    } else if (expected.erase(player) > 0) {
      map.erase(player);
    }
    ASSERT_EQ(map.find(player) != nullptr, expected.contains(player));
    ASSERT_EQ(map.size(), expected.size());
    for (const auto& [each, value] : expected) ASSERT_EQ(*map.find(each), value);
  }
}

}  // namespace
}  // namespace troupe::actors
