#include "net/websocket.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <boost/endian/conversion.hpp>
#include <sstream>

#include "net/fed_stream.hpp"
#include "net/origin.hpp"
#include "net/rate_limit.hpp"

namespace troupe::net {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;

constexpr std::size_t most_unread_bytes = 256 << 10;
constexpr std::chrono::seconds time_to_load_a_page{30};

// Pings and empty frames never reach the session's limits, so they have these.
constexpr Rate idle_reads{100, 1000};
constexpr Rate control_frames{10, 100};

/// A server's frames are not masked, so a header is all that a message needs.
void frame_message(ByteSpan payload, Bytes& frame) {
  constexpr std::uint8_t final_binary = 0x82;
  frame.assign({final_binary, static_cast<std::uint8_t>(payload.size())});
  if (payload.size() > UINT16_MAX) {
    frame.resize(10);
    frame[1] = 127;
    boost::endian::store_big_u64(&frame[2], payload.size());
  } else if (payload.size() > 125) {
    frame.resize(4);
    frame[1] = 126;
    boost::endian::store_big_u16(&frame[2], payload.size());
  }
  append(frame, payload);
}

/// Beast does the handshake and all reading. Writing through it would cost a third more.
class WebSocketLayer final : public Layer {
 public:
  WebSocketLayer(std::shared_ptr<Transport> transport, boost::asio::io_context& loop,
                 const WebSite& site)
      : Layer(std::move(transport)), site_(site), stream_(below(), loop.get_executor()) {}

  void start(Transport::Listener& listener) override {
    stream_.control_callback([this](websocket::frame_type, beast::string_view) {
      if (!control_frames_.allow(control_frames, RateLimit::Clock::now())) give_up();
    });
    http::async_read(stream_.next_layer(), opening_->buffer, opening_->request,
                     then(&WebSocketLayer::answer));
    Layer::start(listener);
  }

  void send(ByteSpan bytes) override {
    if (!stream_.is_open()) return;
    thread_local Bytes frame;
    frame_message(bytes, frame);
    below().send(frame);
  }

  void close(std::chrono::seconds patience) override {
    constexpr std::array<std::uint8_t, 4> normal_closure{0x88, 2, 0x03, 0xe8};
    if (stream_.is_open()) below().send(normal_closure);
    stream_.next_layer().end();
    Layer::close(is_sending_page_ ? time_to_load_a_page : patience);
  }

 private:
  struct Opening {
    beast::flat_buffer buffer;
    http::request<http::empty_body> request;
  };

  /// A completion handler that goes on with `next`, or gives up after an error.
  struct Then {
    std::shared_ptr<WebSocketLayer> layer;
    void (WebSocketLayer::*next)(std::size_t);

    void operator()(boost::system::error_code error, std::size_t size = 0) const {
      if (layer->is_open()) error ? layer->give_up() : (*layer.*next)(size);
    }
  };

  Then then(void (WebSocketLayer::*next)(std::size_t)) {
    return {std::static_pointer_cast<WebSocketLayer>(shared_from_this()), next};
  }

  void receive(ByteSpan bytes) override {
    has_passed_up_ = false;
    stream_.next_layer().feed(bytes);
    const bool is_flooding =
        !has_passed_up_ && !idle_reads_.allow(idle_reads, RateLimit::Clock::now());
    if (is_flooding || stream_.next_layer().unread() > most_unread_bytes) give_up();
  }

  void answer(std::size_t) {
    const auto& request = opening_->request;
    if (!websocket::is_upgrade(request)) {
      const Pages::Page* page =
          request.method() == http::verb::get ? site_.pages.find(request.target()) : nullptr;
      return page != nullptr ? send_page(http::status::ok, *page)
                             : send_page(http::status::not_found, {"text/plain", "no such page\n"});
    }
    if (!is_allowed_origin(request[http::field::origin], request[http::field::host],
                           site_.origins)) {
      return send_page(http::status::forbidden,
                       {"text/plain", "this origin is not in --allow-origin\n"});
    }
    stream_.async_accept(request, then(&WebSocketLayer::read));
  }

  void send_page(http::status status, const Pages::Page& page) {
    http::response<http::empty_body> head(status, 11);
    for (const auto& [name, value] : protective_headers) head.set(name, value);
    head.set(http::field::content_type, page.content_type);
    head.content_length(page.body.size());
    head.keep_alive(false);
    below().send(bytes_of((std::ostringstream() << head.base() << page.body).str()));
    is_sending_page_ = true;
    give_up();
  }

  /// `size` bytes of `input_` are from the read before.
  void read(std::size_t size) {
    opening_.reset();
    has_passed_up_ = size > 0;
    pass_up(ByteSpan(input_).first(size));
    if (is_open())
      stream_.async_read_some(boost::asio::buffer(input_), then(&WebSocketLayer::read));
  }

  const WebSite& site_;
  websocket::stream<FedStream, false> stream_;
  std::unique_ptr<Opening> opening_ = std::make_unique<Opening>();
  RateLimit idle_reads_;
  RateLimit control_frames_;
  bool has_passed_up_ = false;
  bool is_sending_page_ = false;
  std::array<std::uint8_t, 256> input_{};
};

}  // namespace

std::shared_ptr<Transport> over_websocket(std::shared_ptr<Transport> below,
                                          boost::asio::io_context& loop, const WebSite& site) {
  return std::make_shared<WebSocketLayer>(std::move(below), loop, site);
}

}  // namespace troupe::net
