#include "cluster/support/relay.hpp"

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <list>

#include "core/bytes.hpp"

namespace troupe::harness {

namespace asio = boost::asio;
using asio::ip::tcp;

/// One direction of a connection.
class Lane {
 public:
  /// Moves what it can without blocking. Returns false once the connection is over.
  bool pump(tcp::socket& from, tcp::socket& to, Span delay) {
    boost::system::error_code error;
    while (!drained_ && chunks_.size() < max_chunks && !error) {
      std::array<std::uint8_t, 8192> buffer;
      const std::size_t size = from.read_some(asio::buffer(buffer), error);
      if (size > 0) chunks_.push_back({Clock::now() + delay, copy_of({buffer.data(), size})});
      drained_ = error && error != asio::error::would_block;
    }
    while (!chunks_.empty() && chunks_.front().due <= Clock::now()) {
      Bytes& bytes = chunks_.front().bytes;
      bytes.erase(bytes.begin(), bytes.begin() + to.write_some(asio::buffer(bytes), error));
      if (error) return error == asio::error::would_block;
      if (bytes.empty()) chunks_.pop_front();
    }
    return !drained_ || !chunks_.empty();
  }

 private:
  static constexpr std::size_t max_chunks = 256;

  struct Chunk {
    bots::Time due;
    Bytes bytes;
  };

  std::deque<Chunk> chunks_;
  bool drained_ = false;
};

class Relay::Switchboard : public std::enable_shared_from_this<Switchboard> {
 public:
  enum class Mode : std::uint8_t { open, stalled, cut };

  Switchboard(std::uint16_t port, std::uint16_t target)
      : acceptor_(loop(), {asio::ip::address_v4::loopback(), port}),
        target_(asio::ip::address_v4::loopback(), target) {
    acceptor_.non_blocking(true);
  }

  void beat() {
    accept();
    if (mode == Mode::open) {
      calls_.remove_if([&](Call& call) {
        return !call.down.pump(call.server, call.client, delay) ||
               !call.up.pump(call.client, call.server, delay);
      });
    }
    timer_.expires_after(1ms);
    timer_.async_wait([weak = weak_from_this()](boost::system::error_code) {
      if (const auto self = weak.lock()) self->beat();
    });
  }

  void drop_calls() { calls_.clear(); }

  Mode mode = Mode::open;
  Span delay{};

 private:
  struct Call {
    tcp::socket client{loop()};
    tcp::socket server{loop()};
    Lane up;
    Lane down;
  };

  void accept() {
    for (boost::system::error_code error;;) {
      Call call;
      if (acceptor_.accept(call.client, error)) return;
      if (mode == Mode::cut || call.server.connect(target_, error)) continue;
      for (tcp::socket* socket : {&call.client, &call.server}) {
        socket->non_blocking(true);
        socket->set_option(tcp::no_delay(true));
      }
      calls_.push_back(std::move(call));
    }
  }

  tcp::acceptor acceptor_;
  tcp::endpoint target_;
  asio::steady_timer timer_{loop()};
  std::list<Call> calls_;
};

Relay::Relay(std::uint16_t target) : switchboard_(std::make_shared<Switchboard>(port(), target)) {
  switchboard_->beat();
}

Relay::~Relay() = default;

void Relay::set_delay(Span delay) {
  switchboard_->delay = delay;
}

void Relay::stall() {
  switchboard_->mode = Switchboard::Mode::stalled;
}

void Relay::cut() {
  switchboard_->mode = Switchboard::Mode::cut;
  switchboard_->drop_calls();
}

void Relay::heal() {
  switchboard_->mode = Switchboard::Mode::open;
}

}  // namespace troupe::harness
