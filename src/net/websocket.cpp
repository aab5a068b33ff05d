#include "net/websocket.hpp"

#include "core/text.hpp"
#include "net/rate_limit.hpp"
#include "net/websocket_frames.hpp"
#include "net/websocket_handshake.hpp"
#include "troupe/reason.hpp"

namespace troupe::net {
namespace {

using websocket::CloseCode;
using websocket::Opcode;

constexpr std::chrono::seconds page_send_timeout{30};

// Pings and empty frames never reach the session's rate limits, so they have their own.
constexpr Rate non_data_frame_rate{10, 100};

CloseCode close_code_for(std::string_view goodbye) {
  if (goodbye == reason::replaced) return CloseCode::normal;
  if (goodbye == reason::draining || goodbye == reason::node_lost) return CloseCode::going_away;
  if (goodbye == reason::malformed) return CloseCode::invalid_data;
  if (goodbye == reason::too_large) return CloseCode::too_big;
  if (goodbye == reason::busy || goodbye == reason::store_unavailable ||
      goodbye == reason::room_unreachable || goodbye == reason::issuer_unavailable ||
      goodbye == reason::too_many_connections) {
    return CloseCode::try_again_later;
  }
  return CloseCode::policy_violation;
}

class WebSocketLayer final : public ProtocolLayer {
 public:
  WebSocketLayer(std::shared_ptr<Transport> transport, const WebSite& site)
      : ProtocolLayer(std::move(transport)), site_(site) {}

  void send(ByteSpan bytes) override {
    if (state_ == State::open) send_frame(Opcode::binary, bytes);
  }

  void set_close_reason(std::string_view reason) override {
    const bool fits = is_plain_line(reason, websocket::max_close_reason_bytes);
    close_payload_ = websocket::close_payload(close_code_for(reason), fits ? reason : "");
  }

  void close(std::chrono::seconds timeout) override {
    if (state_ == State::open) {
      send_close(close_payload_.empty() ? websocket::close_payload(CloseCode::normal, "")
                                        : close_payload_);
    }
    ProtocolLayer::close(state_ == State::sending_page ? page_send_timeout : timeout);
  }

 private:
  enum class State : std::uint8_t {
    opening,       ///< The HTTP request has yet to be answered.
    sending_page,  ///< It was answered with a page or a refusal.
    open,
    closing,  ///< A close frame was sent, and no frame may follow that.
  };

  bool is_handshaking() const override { return state_ == State::opening; }

  void receive(ByteSpan bytes) override {
    if (state_ == State::opening) read_request(bytes);
    thread_local Bytes stream;
    while (is_open() && !bytes.empty()) {
      stream.clear();
      const auto frame = reader_.read(bytes, stream);
      pass_up(stream);
      if (frame && is_open()) handle(*frame);
    }
  }

  /// Consumes the HTTP request, and leaves in `bytes` whatever follows it.
  void read_request(ByteSpan& bytes) {
    if (!handshake_) handshake_ = std::make_unique<websocket::Handshake>(site_);
    const auto response = handshake_->read(bytes);
    if (!response) return;
    handshake_.reset();
    below().send(bytes_of(response->text));
    state_ = response->is_upgrade ? State::open : State::sending_page;
    if (!response->is_upgrade) report_closed();
  }

  void handle(const websocket::FrameReader::NonDataFrame& frame) {
    if (frame.opcode == Opcode::close) {
      send_close(frame.payload);
      report_closed();
    } else if (!non_data_frames_.allow(non_data_frame_rate, RateLimit::Clock::now())) {
      set_close_reason(reason::flooding);
      report_closed();
    } else if (frame.opcode == Opcode::ping) {
      send_frame(Opcode::pong, frame.payload);
    }
  }

  void send_close(ByteSpan payload) {
    send_frame(Opcode::close, payload);
    state_ = State::closing;
  }

  void send_frame(Opcode opcode, ByteSpan payload) {
    thread_local Bytes frame;
    frame.clear();
    websocket::append_frame(frame, opcode, payload);
    below().send(frame);
  }

  State state_ = State::opening;
  websocket::FrameReader reader_;
  const WebSite& site_;
  std::unique_ptr<websocket::Handshake> handshake_;  ///< Exists only while the request is read.
  RateLimit non_data_frames_;
  Bytes close_payload_;
};

}  // namespace

std::shared_ptr<Transport> over_websocket(std::shared_ptr<Transport> below, const WebSite& site) {
  return std::make_shared<WebSocketLayer>(std::move(below), site);
}

}  // namespace troupe::net
