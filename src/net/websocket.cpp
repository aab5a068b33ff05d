#include "net/websocket.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <boost/beast/http.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <sstream>

#include "net/origin.hpp"
#include "net/rate_limit.hpp"
#include "net/websocket_frames.hpp"

namespace troupe::net {
namespace {

namespace http = boost::beast::http;
using Request = http::request<http::empty_body>;
using Head = http::response<http::empty_body>;
using websocket::Opcode;

constexpr std::chrono::seconds time_to_load_a_page{30};

// Pings and empty frames never reach the session's limits, so they have this.
constexpr Rate asides{10, 100};

std::string proof_of_upgrade(std::string_view key) {
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1(bytes_of(salted).data(), salted.size(), digest.data());
  std::array<std::uint8_t, 32> base64{};
  const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return {base64.begin(), base64.begin() + size};
}

class WebSocketLayer final : public Layer {
 public:
  WebSocketLayer(std::shared_ptr<Transport> transport, const WebSite& site)
      : Layer(std::move(transport)), site_(site) {}

  void send(ByteSpan bytes) override {
    if (!opening_) send_frame(Opcode::binary, bytes);
  }

  void close(std::chrono::seconds patience) override {
    constexpr std::array<std::uint8_t, 2> normal_closure{0x03, 0xe8};
    if (!opening_) send_frame(Opcode::close, normal_closure);
    Layer::close(is_sending_page_ ? time_to_load_a_page : patience);
  }

 private:
  struct Opening {
    Bytes unread;
    http::request_parser<http::empty_body> parser;
  };

  bool is_handshaking() const override { return opening_ != nullptr; }
  void receive(ByteSpan bytes) override { opening_ ? read_request(bytes) : read_frames(bytes); }

  void read_request(ByteSpan bytes) {
    auto& [unread, parser] = *opening_;
    append(unread, bytes);
    boost::system::error_code error;
    unread.erase(unread.begin(), unread.begin() + parser.put(boost::asio::buffer(unread), error));
    if (error == http::error::need_more) return;
    if (error) return give_up();
    if (!answer(parser.get())) return give_up();
    read_frames(std::exchange(opening_, nullptr)->unread);
  }

  /// Returns whether the connection is a WebSocket from now on.
  bool answer(const Request& request) {
    if (!boost::beast::websocket::is_upgrade(request)) {
      const auto page =
          request.method() == http::verb::get ? site_.pages.find(request.target()) : nullptr;
      page != nullptr ? send_page(http::status::ok, *page)
                      : send_page(http::status::not_found, {"text/plain", "no such page\n"});
    } else if (!is_allowed_origin(request[http::field::origin], request[http::field::host],
                                  site_.origins)) {
      send_page(http::status::forbidden, {"text/plain", "this origin is not in --allow-origin\n"});
    } else if (request[http::field::sec_websocket_version] != "13" ||
               request[http::field::sec_websocket_key].empty()) {
      send_page(http::status::bad_request, {"text/plain", "this is not WebSocket version 13\n"});
    } else {
      Head head(http::status::switching_protocols, 11);
      head.set(http::field::upgrade, "websocket");
      head.set(http::field::connection, "Upgrade");
      head.set(http::field::sec_websocket_accept,
               proof_of_upgrade(request[http::field::sec_websocket_key]));
      send_answer(head, "");
    }
    return !is_sending_page_;
  }

  void send_page(http::status status, const Pages::Page& page) {
    Head head(status, 11);
    for (const auto& [name, value] : protective_headers) head.set(name, value);
    head.set(http::field::content_type, page.content_type);
    head.content_length(page.body.size());
    head.keep_alive(false);
    send_answer(head, page.body);
    is_sending_page_ = true;
  }

  void send_answer(const Head& head, std::string_view body) {
    below().send(bytes_of((std::ostringstream() << head.base() << body).str()));
  }

  void read_frames(ByteSpan bytes) {
    thread_local Bytes stream;
    while (is_open() && !bytes.empty()) {
      stream.clear();
      const auto aside = reader_.read(bytes, stream);
      pass_up(stream);
      if (aside && is_open()) take(*aside);
    }
  }

  void take(const websocket::FrameReader::Aside& aside) {
    if (aside.opcode == Opcode::close || !asides_.allow(asides, RateLimit::Clock::now())) {
      give_up();
    } else if (aside.opcode == Opcode::ping) {
      send_frame(Opcode::pong, aside.payload);
    }
  }

  void send_frame(Opcode opcode, ByteSpan payload) {
    thread_local Bytes frame;
    frame.clear();
    websocket::append_frame(frame, opcode, payload);
    below().send(frame);
  }

  std::unique_ptr<Opening> opening_ = std::make_unique<Opening>();  ///< Until the upgrade.
  websocket::FrameReader reader_;
  const WebSite& site_;
  RateLimit asides_;
  bool is_sending_page_ = false;
};

}  // namespace

std::shared_ptr<Transport> over_websocket(std::shared_ptr<Transport> below, const WebSite& site) {
  return std::make_shared<WebSocketLayer>(std::move(below), site);
}

}  // namespace troupe::net
