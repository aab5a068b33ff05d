#include "net/proxy_protocol.hpp"

#include <gtest/gtest.h>

#include "net/fake_transport.hpp"

namespace troupe::net {
namespace {

using namespace std::string_literals;

struct Transcript final : Transport::Listener {
  void on_address(const boost::asio::ip::address& client) override {
    text += client.to_string() + ' ';
  }
  void on_bytes(ByteSpan bytes) override { text += text_of(bytes); }
  void on_closed() override { text += "closed"; }

  std::string text;
};

std::string heard(const std::string& sent, std::size_t at_a_time) {
  const auto balancer = std::make_shared<FakeTransport>();
  const auto transport = behind_proxy(balancer);
  Transcript transcript;
  transport->start(transcript);
  balancer->listener->on_address(boost::asio::ip::address_v4::loopback());
  for (std::size_t at = 0; at < sent.size() && !transcript.text.ends_with("closed");
       at += at_a_time) {
    balancer->listener->on_bytes(bytes_of(sent.substr(at, at_a_time)));
  }
  return transcript.text;
}

TEST(ProxyHeader, IsReadHoweverItIsCutUp) {
  const std::string binary = "\r\n\r\n\0\r\nQUIT\n"s;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"PROXY TCP4 192.0.2.7 192.0.2.1 1 2\r\n", "192.0.2.7 hello"},
      {"PROXY TCP6 2001:db8::7 2001:db8::1 1 2\r\n", "2001:db8::7 hello"},
      {"PROXY UNKNOWN\r\n", "127.0.0.1 hello"},
      {binary + "\x21\x11\0\x0f\xc0\0\x02\x07.dstpppptlv"s, "192.0.2.7 hello"},
      {binary + "\x21\x21\0\x24\x20\x01\x0d\xb8"s + std::string(32, 0), "2001:db8:: hello"},
      {binary + "\x20\0\0\0"s, "127.0.0.1 hello"},
      {"", "closed"},
      {"PROXY TCP4 nowhere 192.0.2.1 1 2\r\n", "closed"},
      {"PROXY " + std::string(200, 'x'), "closed"},
      {binary + "\x21\x11\xff\xff", "closed"},
      {binary + "\x31\x11\0\0"s, "closed"}};
  for (const auto& [header, expected] : cases) {
    for (const std::size_t step : {1, 7, 1000})
      EXPECT_EQ(heard(header + "hello", step), expected) << header;
  }
}

}  // namespace
}  // namespace troupe::net
