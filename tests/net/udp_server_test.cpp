#include <gtest/gtest.h>

#include "net/udp/server.hpp"

namespace troupe::net::udp {
namespace {

/// A server on loopback, and a client that sends exactly what it is told to.
struct UdpServer : testing::Test, Transport::Listener {
  UdpServer() {
    Server::bind_all({&server}, address);
    client.connect(address);
  }

  static Endpoint unused_address(boost::asio::io_context& io) {
    const Endpoint any_port(boost::asio::ip::address_v4::loopback(), 0);
    return boost::asio::ip::udp::socket(io, any_port).local_endpoint();
  }

  void on_address(const boost::asio::ip::address& /*client*/) override {}
  void on_bytes(ByteSpan bytes) override { append(read, bytes); }
  void on_closed() override { is_closed = true; }

  void send(const Body& body) {
    client.send(boost::asio::buffer(buffer.data(), cipher.seal(body, buffer)));
  }

  /// Runs the server until it has answered.
  Body next_answer() {
    while (client.available() == 0) take_turn();
    const std::size_t size = client.receive(boost::asio::buffer(buffer));
    return cipher.open(std::span(buffer).first(size)).value().body;
  }

  void take_turn() {
    server.poll();
    server.flush();
  }

  void prove_address() {
    send(Hello{});
    send(Response{std::get<Challenge>(next_answer()).token});
    while (!is_proved) take_turn();
  }

  boost::asio::io_context io;
  Endpoint address = unused_address(io);
  Server server{io};
  bool is_proved = false;
  Server::Offer offer = server.offer([this] { is_proved = true; });
  Cipher cipher{offer.connection, offer.client_key, offer.node_key};
  boost::asio::ip::udp::socket client{io};
  std::array<std::uint8_t, max_datagram_bytes> buffer{};
  Bytes read;
  bool is_closed = false;
};

TEST_F(UdpServer, ACloseCountsOnlyFromAProvedClientAndOnlyOnceItHasMoved) {
  send(Close{});
  prove_address();
  offer.transport->send(bytes_of("first"));
  EXPECT_EQ(text_of(std::get<Data>(next_answer()).segment), "first");

  send(Close{});
  send(Data{.ack_now = true, .received = 5, .segment = bytes_of("last")});
  EXPECT_EQ(std::get<Data>(next_answer()).received, 4);
  offer.transport->start(*this);
  while (!is_closed) take_turn();
  EXPECT_EQ(text_of(read), "last");
}

TEST_F(UdpServer, AnswersOnlySoManyDatagramsThatBringNothing) {
  int answers = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int sent = 0; sent < 5000; ++sent) {
    send(Hello{});
    take_turn();
    for (; client.available() > 0; ++answers) client.receive(boost::asio::buffer(buffer));
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  EXPECT_GE(answers, 400);
  EXPECT_LE(answers, 402 + 210 * time.count());
}

TEST_F(UdpServer, APollLeavesAFloodForSpareTime) {
  prove_address();
  offer.transport->start(*this);
  const Bytes junk(32);
  for (int i = 0; i < 350; ++i) client.send(boost::asio::buffer(junk));
  send(Data{.segment = bytes_of("input")});
  server.poll();
  EXPECT_TRUE(server.has_unread());
  server.read_remaining(Time::max());
  EXPECT_EQ(text_of(read), "input");
}

}  // namespace
}  // namespace troupe::net::udp
