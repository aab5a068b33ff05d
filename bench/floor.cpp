// The floor: what a server costs that has no game, no actors and no store. It reads the same
// inputs as Troupe and makes one send to each player in each tick. It speaks just enough of the
// protocol for `troupe bench` to drive it exactly as it drives Troupe.

#include <capnp/any.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <system_error>
#include <thread>
#include <utility>

#include "bots/clock.hpp"
#include "bots/messages.hpp"
#include "bots/processes.hpp"
#include "room/encoding.hpp"

namespace troupe::bench {
namespace {

using Reply = wire::ServerMessage::Builder;

constexpr std::uint64_t the_room = 1;
constexpr int players_per_group = 50;

struct Shape {
  int port = 0;
  std::string kind;  ///< Decides which inputs the bots send.
  int frame_bytes = 0;
  int tick_ms = 0;
  int phases = 0;  ///< Groups of players tick at different times, as rooms do.
};

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::system_category(), call);
  return result;
}

int listen_on_loopback(int port) {
  const int listener = checked(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket");
  const int on = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  checked(bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address), "bind");
  checked(listen(listener, SOMAXCONN), "listen");
  return listener;
}

void append_reply(Bytes& out, std::uint32_t request, auto fill) {
  room::StackBuilder<16> builder;
  Reply reply = builder.init<wire::ServerMessage>();
  reply.setRequest(request);
  fill(reply);
  room::append_framed(out, builder.message());
}

class Floor {
 public:
  explicit Floor(Shape shape)
      : shape_(std::move(shape)),
        listener_(listen_on_loopback(shape_.port)),
        epoll_(checked(epoll_create1(0), "epoll_create")),
        phases_(shape_.phases) {}

  // It sleeps to the next phase and then reads all that has come, so no input wakes it.
  [[noreturn]] void run() {
    const bots::TimeSpan tick = std::chrono::milliseconds(shape_.tick_ms);
    bots::Time next = bots::Clock::now();
    for (std::uint64_t step = 0;; ++step) {
      next = std::max(next + tick / shape_.phases, bots::Clock::now() - tick);
      std::this_thread::sleep_until(next);
      accept_players();
      read_players();
      send_frames(phases_[step % phases_.size()], step / phases_.size());
    }
  }

 private:
  struct Player {
    net::MessageSplitter splitter;
    std::uint32_t unacknowledged = 0;
  };

  void accept_players() {
    for (int socket = 0; (socket = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK)) >= 0;) {
      players_.resize(std::max<std::size_t>(players_.size(), socket + 1));
      players_[socket] = {};
      epoll_event event{EPOLLIN | EPOLLET, {.fd = socket}};
      checked(epoll_ctl(epoll_, EPOLL_CTL_ADD, socket, &event), "epoll_ctl");
    }
  }

  void read_players() {
    std::array<epoll_event, 1024> events;
    for (int count = events.size(); count == std::ssize(events);) {
      count = epoll_wait(epoll_, events.data(), events.size(), 0);
      for (int i = 0; i < count; ++i) read_player(events[i].data.fd);
    }
  }

  void read_player(int socket) {
    std::array<std::uint8_t, 16384> buffer;
    const ssize_t size = recv(socket, buffer.data(), buffer.size(), 0);
    if (size < 0 && errno == EAGAIN) return;
    if (size <= 0) {
      stop_frames(socket);
      close(socket);
      return;
    }
    const ByteSpan bytes(buffer.data(), size);
    players_[socket].splitter.feed(bytes, bots::max_message_size, [&](ByteSpan message) {
      room::read_plain(message, [&](capnp::AnyPointer::Reader root) {
        take(socket, root.getAs<wire::ClientMessage>());
      });
      return true;
    });
  }

  void take(int socket, wire::ClientMessage::Reader message) {
    if (message.isInput()) {
      players_[socket].unacknowledged = message.getInput().getNumber();
      return;
    }
    out_.clear();
    const std::uint32_t request = message.getRequest();
    if (message.isLogin()) {
      append_reply(out_, request, [](Reply reply) { reply.initWelcome().setHeartbeatMs(30'000); });
    } else if (message.isJoinByName() || message.isCreate()) {
      seat(socket, request);
    } else if (message.isLeave()) {
      stop_frames(socket);
      append_reply(out_, request, [](Reply reply) { reply.initLeft().setReason("asked"); });
    } else {
      append_reply(out_, request, [](Reply reply) { reply.setPong(); });
    }
    send(socket, out_.data(), out_.size(), MSG_NOSIGNAL);
  }

  void seat(int socket, std::uint32_t request) {
    phases_[seated_++ / players_per_group % phases_.size()].push_back(socket);
    append_reply(out_, request, [&](Reply reply) {
      auto room = reply.initJoined().initRoom();
      room.setId(the_room);
      room.setKind(shape_.kind);
    });
    append_reply(out_, 0, [](Reply reply) { reply.initSnapshot().setRoom(the_room); });
    append_reply(out_, 0, [](Reply reply) { reply.setAck(0); });
  }

  void stop_frames(int socket) {
    for (std::vector<int>& phase : phases_) std::erase(phase, socket);
  }

  void send_frames(const std::vector<int>& sockets, std::uint64_t tick) {
    out_.clear();
    append_reply(out_, 0, [&](Reply reply) {
      auto frame = reply.initFrame();
      frame.setRoom(the_room);
      frame.setTick(tick);
      // Filler, in a field that no kind's frame has.
      auto fields = frame.getBody().initAsAnyStruct(0, 8).getPointerSection();
      std::ranges::fill(fields[7].initAs<capnp::Data>(shape_.frame_bytes), 7);
    });
    const std::size_t frame_size = out_.size();
    for (const int socket : sockets) {
      out_.resize(frame_size);
      if (const std::uint32_t number = std::exchange(players_[socket].unacknowledged, 0)) {
        append_reply(out_, 0, [&](Reply reply) { reply.setAck(number); });
      }
      send(socket, out_.data(), out_.size(), MSG_NOSIGNAL);
    }
  }

  Shape shape_;
  int listener_;
  int epoll_;
  std::vector<Player> players_;  // By socket.
  std::vector<std::vector<int>> phases_;
  std::size_t seated_ = 0;
  Bytes out_;
};

}  // namespace
}  // namespace troupe::bench

int main(int argc, char** argv) try {
  if (argc != 6) {
    std::fputs("usage: floor PORT KIND FRAME_BYTES TICK_MS PHASES\n", stderr);
    return 2;
  }
  const auto positive = [&](int i) { return std::max(1, std::stoi(argv[i])); };
  troupe::bots::raise_socket_limit(1);
  troupe::bench::Floor floor({positive(1), argv[2], positive(3), positive(4), positive(5)});
  std::puts("ready");
  std::fflush(stdout);
  floor.run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "floor: %s\n", error.what());
  return 1;
}
