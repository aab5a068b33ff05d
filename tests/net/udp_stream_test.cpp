// Two ends of the reliability layer, over a simulated network and a simulated clock.
#include <gtest/gtest.h>

#include <map>

#include "core/crypto.hpp"
#include "net/udp/stream.hpp"
#include "troupe/core.hpp"

namespace troupe::net::udp {
namespace {

using namespace std::chrono_literals;

/// What the network does to the datagrams of each direction.
struct Conditions {
  Duration delay = 30ms;
  int jitter_ms = 0;
  int loss_percent = 0;
  int duplicate_percent = 0;
  std::int64_t bytes_per_second = 0;  ///< Of a bottleneck that queues for 100 ms, if not 0.
};

class Network {
 public:
  struct End {
    Cipher cipher;
    Stream stream;
    Bytes written;
    Bytes read;
    std::multimap<Time, Bytes> arriving;
    Time link_is_free_at;
    Time asleep_until;  ///< Its process is paused, and its datagrams wait.
    bool loses_next = false;
    std::int64_t datagrams = 0;
    std::int64_t wire_bytes = 0;
  };

  explicit Network(const Conditions& first, std::uint64_t seed = 1)
      : conditions(first), random{seed} {}

  void write(End& end, std::size_t size) {
    Bytes bytes(size);
    for (std::uint64_t at = end.written.size(); std::uint8_t& byte : bytes)
      byte = ++at * 0x9e3779b97f4a7c15 >> 56;
    append(end.written, bytes);
    end.stream.write(bytes);
    serve(end);
  }

  void run_for(Duration span) {
    const Time end = now + span;
    while (std::min(next_work(node), next_work(client)) <= end) {
      now = std::max(now, std::min(next_work(node), next_work(client)));
      serve(node);
      serve(client);
    }
    now = end;
  }

  /// One tick of a game: a frame, and every fifth time an input.
  void play_tick() {
    write(node, 320);
    if (++ticks_ % 5 == 0) write(client, 60);
    run_for(50ms);
  }

  bool is_all_read() const { return node.read == client.written && client.read == node.written; }
  bool is_silent() const { return std::min(next_work(node), next_work(client)) == Time::max(); }

  Conditions conditions;
  Random random;
  Time now = Time{} + 1h;
  End node{Cipher(1, Key{1}, Key{2})};
  End client{Cipher(1, Key{2}, Key{1})};

 private:
  static Time next_work(const End& end) {
    const Time arrival = end.arriving.empty() ? Time::max() : end.arriving.begin()->first;
    return std::max(end.asleep_until, std::min(arrival, end.stream.deadline()));
  }

  void serve(End& end) {
    if (now < end.asleep_until) return;
    while (!end.arriving.empty() && end.arriving.begin()->first <= now) {
      auto arrived = end.arriving.extract(end.arriving.begin());
      if (const auto opened = end.cipher.open(arrived.mapped()))
        end.stream.receive(std::get<Data>(opened->body), opened->arrival, now, end.read);
    }
    while (const auto data = end.stream.next(now)) transmit(end, *data);
  }

  void transmit(End& from, const Data& data) {
    std::array<std::uint8_t, max_datagram_bytes> buffer;
    const ByteSpan datagram = ByteSpan(buffer).first(from.cipher.seal(data, buffer));
    ++from.datagrams;
    from.wire_bytes += std::ssize(datagram);
    from.link_is_free_at = std::max(from.link_is_free_at, now);
    if (std::exchange(from.loses_next, false)) return;
    if (happens(conditions.loss_percent) || from.link_is_free_at > now + 100ms) return;
    if (conditions.bytes_per_second > 0)
      from.link_is_free_at += Duration(1s) * std::ssize(datagram) / conditions.bytes_per_second;
    do {
      const Duration trip = conditions.delay + 1ms * random.below(conditions.jitter_ms + 1);
      (&from == &node ? client : node)
          .arriving.emplace(from.link_is_free_at + trip, copy_of(datagram));
    } while (happens(conditions.duplicate_percent));
  }

  bool happens(int percent) { return std::cmp_less(random.below(100), percent); }

  int ticks_ = 0;
};

TEST(UdpStream, DeliversEachByteOnceAndInOrderOnAnyNetworkAndThenFallsSilent) {
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    Network net({}, seed);
    const auto below = [&](int bound) { return static_cast<int>(net.random.below(bound)); };
    const Conditions usual{1ms * below(200), below(3) * below(80), below(30), below(20),
                           below(2) * (20'000 + below(500'000))};
    for (int step = 0; step < 100; ++step) {
      net.conditions = usual;
      if (below(30) == 0) net.conditions.loss_percent = 100;
      Network::End& end = below(2) == 0 ? net.node : net.client;
      if (below(40) == 0) end.asleep_until = net.now + 1ms * below(below(10) == 0 ? 90'000 : 3000);
      if (below(40) == 0) end.stream.on_new_path();
      net.write(end, below(30) == 0 ? below(80'000) : below(600));
      net.run_for(1ms * below(below(10) == 0 ? 3000 : 80));
    }
    net.conditions = usual;
    net.run_for(10min);
    ASSERT_TRUE(net.is_all_read()) << "seed " << seed;
    ASSERT_TRUE(net.is_silent()) << "seed " << seed;
  }
}

TEST(UdpStream, ACleanPathCarriesNothingTwiceAndFewAcknowledgements) {
  Network net({});
  for (int tick = 0; tick < 200; ++tick) net.play_tick();
  EXPECT_TRUE(net.is_all_read());
  EXPECT_LE(net.node.datagrams, 202);
  EXPECT_LE(net.node.wire_bytes, 202 * (320 + header_bytes + data_header_bytes + tag_bytes));
  EXPECT_LE(net.client.datagrams, 90);
}

TEST(UdpStream, AFirstLossIsRepairedInARoundTripAndLaterOnesByTheNextDatagram) {
  Network net({});
  for (int tick = 0; tick < 20; ++tick) net.play_tick();
  net.node.loses_next = true;
  for (int tick = 0; tick < 3; ++tick) net.play_tick();
  EXPECT_TRUE(net.client.read == net.node.written);

  for (int tick = 0; tick < 5; ++tick) net.play_tick();
  net.node.loses_next = true;
  net.write(net.node, 320);
  net.run_for(50ms);
  net.write(net.node, 320);
  net.run_for(30ms);
  EXPECT_TRUE(net.client.read == net.node.written);
}

TEST(UdpStream, ALostMessageWithNothingAfterItIsSentAgainAfterARoundTrip) {
  for (const bool is_from_node : {true, false}) {
    Network net({});
    for (int tick = 0; tick < 100; ++tick) net.play_tick();
    net.run_for(2s);
    Network::End& end = is_from_node ? net.node : net.client;
    end.loses_next = true;
    net.write(end, 40);
    net.run_for(60ms + 20ms + 30ms);
    EXPECT_TRUE(net.is_all_read()) << is_from_node;
  }
}

TEST(UdpStream, FillsANarrowPathWithoutFloodingIt) {
  constexpr int size = 2'000'000;
  Network net({.bytes_per_second = 100'000});
  net.write(net.node, size);
  net.run_for(28s);
  EXPECT_TRUE(net.is_all_read()) << net.client.read.size();
  EXPECT_LT(net.node.wire_bytes, size * 5 / 4);
}

TEST(UdpStream, SendsLittleToAPeerThatHasVanished) {
  Network net({.loss_percent = 100});
  net.write(net.node, 1'000'000);
  net.run_for(30s);
  EXPECT_LT(net.node.datagrams, 45);
  EXPECT_GT(net.node.stream.backlog(), 980'000);
}

TEST(UdpStream, FalseReportsOfLossCauseFewResends) {
  Stream node;
  node.write(Bytes(100'000));
  Bytes read;
  std::size_t sent = 0;
  for (Time now = Time{} + 1h; now < Time{} + 1h + 10s; now += 5ms) {
    const auto echo = static_cast<std::uint16_t>(now.time_since_epoch() / 1ms);
    node.receive({.echo = echo, .missing = 65'535}, Arrival::in_order, now, read);
    while (const auto data = node.next(now)) sent += data->segment.size();
  }
  EXPECT_LT(sent, 150'000);
}

TEST(UdpStream, KeepsAtMostTwoWindowsOfEarlySegments) {
  Receiver receiver;
  const Bytes segment(max_segment_bytes);
  Bytes read;
  for (Offset offset = 1; offset <= 256; ++offset) receiver.receive(offset, segment, read);
  receiver.receive(0, Bytes(1), read);
  EXPECT_EQ(read.size(), max_segment_bytes + 2 * max_window_bytes / max_segment_bytes);
}

TEST(UdpStream, GoesOnWhenItsOffsetsWrap) {
  Stream sender;
  Stream receiver;
  const Bytes chunk = secure_random_bytes(40'009);
  Bytes read;
  for (std::int64_t total = 0; total < (std::int64_t{1} << 32) + 200'000; total += 40'009) {
    const Time now = Time{} + 1h + total * 1us;
    sender.write(chunk);
    read.clear();
    while (const auto data = sender.next(now)) {
      receiver.receive(*data, Arrival::in_order, now, read);
      if (const auto ack = receiver.next(now)) sender.receive(*ack, Arrival::in_order, now, read);
    }
    ASSERT_TRUE(read == chunk) << total;
  }
}

}  // namespace
}  // namespace troupe::net::udp
