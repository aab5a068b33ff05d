#include "actors/session/requests.hpp"
#include "fuzz/rooms.hpp"
#include "fuzz/targets.hpp"
#include "net/message_splitter.hpp"
#include "net/proxy_protocol.hpp"
#include "net/websocket.hpp"
#include "room/encoding.hpp"

namespace troupe::fuzz {
namespace {

using namespace std::string_view_literals;

struct Socket final : net::Transport {
  void start(Listener& above) override { listener = &above; }
  void send(ByteSpan bytes) override {
    // Only a WebSocket sends anything here: an HTTP answer, and then whole frames.
    if (has_sent_close) throw std::logic_error("a frame follows the close frame");
    has_sent_close = bytes.front() == 0x88;
  }
  std::size_t backlog() const override { return 0; }
  void close(std::chrono::seconds /*patience*/) override {}

  Listener* listener = nullptr;
  bool has_sent_close = false;
};

/// Keeps what a session would pass on to its room.
struct Session final : net::Transport::Listener {
  void on_address(const boost::asio::ip::address& /*client*/) override {}
  void on_closed() override { is_open = false; }

  void on_bytes(ByteSpan bytes) override {
    const bool fits = splitter.feed(bytes, 4096, [this](ByteSpan message) {
      take(message);
      return is_open;
    });
    is_open = is_open && fits;
  }

  void take(ByteSpan message) {
    try {
      auto request = actors::request::decode(message);
      auto* input = std::get_if<actors::request::Input>(&request.what);
      if (auto* game = input != nullptr ? std::get_if<room::GameInput>(&input->what) : nullptr) {
        inputs.push_back({first_player, room::GameInput{1, game->number, game->body}});
      }
    } catch (const std::invalid_argument&) {
      is_open = false;
    }
  }

  net::MessageSplitter splitter;
  std::vector<room::Input> inputs;
  bool is_open = true;
};

// No input may make a room throw, or leave it in a state that a checkpoint does not hold.
void play_in_each_kind(std::span<const room::Input> inputs) {
  for (const room::History& history : sample_histories()) {
    room::Machine machine = restore_room(history.checkpoints[1].checkpoint);
    step_and_show(machine, inputs);
    step_and_show(machine, {});
    const Bytes saved = machine.save();
    if (restore_room(saved).save() != saved) throw std::logic_error("a restored room differs");
  }
}

// The first byte's two low bits add a proxy and WebSocket. The others size the reads.
void run_connection(ByteSpan input) {
  if (input.empty()) return;
  const auto socket = std::make_shared<Socket>();
  static const net::WebSite site{net::Pages("")};
  std::shared_ptr<net::Transport> transport = socket;
  if ((input[0] & 1) != 0) transport = net::behind_proxy(transport);
  if ((input[0] & 2) != 0) transport = net::over_websocket(transport, site);
  Session session;
  transport->start(session);
  const std::size_t step = 1 + input[0] / 4;
  for (std::size_t at = 1; at < input.size() && session.is_open; at += step) {
    socket->listener->on_bytes(input.subspan(at, std::min(step, input.size() - at)));
  }
  transport->close({});
  if (!session.inputs.empty()) play_in_each_kind(session.inputs);
}

Bytes framed_request(const std::function<void(wire::ClientMessage::Builder)>& write) {
  capnp::MallocMessageBuilder message;
  write(message.initRoot<wire::ClientMessage>());
  Bytes bytes;
  room::append_plain(bytes, message);
  return bytes;
}

std::vector<Bytes> sample_requests() {
  std::vector<Bytes> requests{
      framed_request([](auto out) { out.initLogin().setGuest("ann"); }),
      framed_request([](auto out) { out.initLogin().initResume().setAccount("ann"); }),
      framed_request([](auto out) { out.initListRooms().setAfter(7); }),
      framed_request([](auto out) {
        out.initJoinByName().setName("town");
        out.setTicket("admit one");
      }),
      framed_request([](auto out) {
        out.initInput().setNumber(1);
        out.getInput().setChat("hello");
      })};
  for (const char* kind : {"world", "battle"}) {
    Bytes& game_inputs = requests.emplace_back();
    for (std::uint32_t n = 108; n < 112; ++n) {
      append(game_inputs, framed_request([&](wire::ClientMessage::Builder out) {
               out.initInput().setNumber(n);
               write_play(kind, n, out.getInput().initPlay());
             }));
    }
  }
  return requests;
}

// An upgrade, the request in two fragments with a ping between them, and then `last_frame`. The
// request's mask is zeros.
Bytes in_a_websocket(ByteSpan request, std::string_view last_frame) {
  Bytes bytes = copy_of(bytes_of(
      "GET / HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n"
      "Origin: http://a\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
      "Sec-WebSocket-Protocol: a, b\r\nSec-WebSocket-Version: 13\r\n\r\n"
      "\x02\x80mask\x89\x81mask?\x80\xfe..\0\0\0\0"sv));
  boost::endian::store_big_u16(&bytes[bytes.size() - 6], request.size());
  append(bytes, request);
  append(bytes, bytes_of(last_frame));
  return bytes;
}

std::vector<Bytes> connection_seeds() {
  std::vector<Bytes> seeds;
  for (const Bytes& request : sample_requests()) {
    for (const auto header : {""sv, "PROXY TCP4 192.0.2.1 192.0.2.2 5000 7700\r\n"sv,
                              "\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0csrc.dst.pppp"sv}) {
      append(seeds.emplace_back(seed_of(header.empty() ? 252 : 9, bytes_of(header))), request);
    }
    // A close with a reason, and a text message.
    for (const auto last :
         {"\x88\x85\0\0\0\0\x03\xe8\xe2\x82\xac"sv, "\x81\x82\0\0\0\0\xc3\xa9"sv}) {
      seeds.push_back(seed_of(254, in_a_websocket(request, last)));
    }
  }
  return seeds;
}

}  // namespace

Target client_target() {
  return {"client", connection_seeds, run_connection};
}

}  // namespace troupe::fuzz
