#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <list>
#include <string>
#include <vector>

#include "bots/messages.hpp"
#include "troupe/client.hpp"

namespace troupe::bots {

using Reply = wire::ServerMessage::Builder;
using Request = wire::ClientMessage::Reader;

/// A gateway on a free loopback port, with one world in which every cast succeeds.
class MockGateway {
 public:
  static constexpr std::uint64_t room = 7;

  /// One client's connection.
  struct Peer {
    void send(const std::function<void(Reply)>& fill, std::uint32_t request = 0);
    void send_bytes(ByteSpan bytes);
    void send_view(std::uint32_t new_epoch, std::uint32_t ack, std::uint32_t request = 0);
    void send_scene();
    void send_snapshot(int hp = 100);
    /// A frame in which the player casts so many times.
    void send_casts(unsigned count);
    /// A frame of the kind `script`.
    void send_patches(const Bytes& state, const Bytes& view);
    void send_ack(std::uint32_t number);
    void send_refusal(std::uint32_t input, const char* reason);
    void send_answer(std::uint32_t input, std::uint32_t request, const Bytes& value,
                     const char* refusal = "");

    boost::asio::ip::tcp::socket socket;
    net::MessageSplitter splitter;
    Bytes buffer = Bytes(4096);
    std::string kind;
    std::uint64_t tick = 0;
    std::uint32_t epoch = 1;
    std::uint64_t stay = 1;
    std::uint32_t rewound_epoch = 0;
  };

  explicit MockGateway(boost::asio::io_context& loop);

  Gateway address() const { return {"127.0.0.1", port_}; }
  Peer& last_peer() { return peers_.back(); }

  /// Sees each message first. Returns true to take the place of the usual answer.
  std::function<bool(Peer&, Request)> intercept = [](Peer&, Request) { return false; };
  std::vector<Gateway> others;  ///< Named in the welcome.
  std::string kind = "world";   ///< In any other, snapshots have an empty Update.
  std::uint32_t ack_on_resume = 0;

  std::vector<std::string> logins;  ///< A guest's name, or "resume".
  std::vector<std::uint32_t> inputs;
  int pings = 0;
  int leaves = 0;

 private:
  void accept();
  void read(Peer& peer);
  void take(Peer& peer, Request request);
  void welcome(Peer& peer, Request request);

  boost::asio::ip::tcp::acceptor acceptor_;
  std::uint16_t port_;
  std::list<Peer> peers_;
};

}  // namespace troupe::bots
