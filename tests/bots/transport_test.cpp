#include "bots/transport.hpp"

#include <gtest/gtest.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <thread>

#include "core/crypto.hpp"

namespace troupe::bots {
namespace {

struct Recorder final : Transport::Receiver {
  void on_bytes(ByteSpan more) override { append(bytes, more); }
  void on_closed(const std::string& /*cause*/) override { closed = true; }

  Bytes bytes;
  bool closed = false;
};

TEST(WebSocketTransport, CarriesTheStreamInBinaryMessages) {
  using boost::asio::ip::tcp;
  boost::asio::io_context loop;
  tcp::acceptor acceptor(loop, {boost::asio::ip::address_v4::loopback(), 0});
  const Gateway gateway{"localhost", acceptor.local_endpoint().port(), Scheme::websocket};
  const std::jthread echo([&] {
    boost::beast::websocket::stream<tcp::socket, false> stream(acceptor.accept());
    boost::beast::flat_buffer message;
    stream.accept();
    stream.read(message);
    EXPECT_TRUE(stream.got_binary());
    stream.binary(true);
    stream.write(message.data());
    stream.close(boost::beast::websocket::close_code::normal);
  });

  Recorder recorder;
  const Bytes sent = secure_random_bytes(100'000);
  const auto transport = dial(loop, gateway, recorder);
  transport->send(sent);
  loop.run_for(std::chrono::seconds(10));

  EXPECT_TRUE(recorder.bytes == sent);
  EXPECT_TRUE(recorder.closed);
}

}  // namespace
}  // namespace troupe::bots
