#include "net/tls_layer.hpp"

#include <gnutls/x509.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <mutex>

namespace troupe::net {
namespace {

std::atomic<std::size_t> tls_sessions{0};

void warn_once_about_server_name() {
  static std::once_flag once;
  std::call_once(once, [] {
    spdlog::warn(
        "refusing TLS to clients that ask for a server name with more than letters, digits, "
        "hyphens and dots, such as one with an underscore");
  });
}

/// GnuTLS reads and writes memory here, not a socket, so the transport below has the only send
/// queue.
class TlsLayer final : public ProtocolLayer {
 public:
  TlsLayer(std::shared_ptr<Transport> below, std::shared_ptr<const TlsContext> context,
           TlsSide side)
      : ProtocolLayer(std::move(below)), side_(side), context_(std::move(context)) {}

  ~TlsLayer() override {
    if (session_ == nullptr) return;
    gnutls_deinit(session_);
    --tls_sessions;
  }

  void start(Transport::Listener& listener) override {
    ProtocolLayer::start(listener);
    if (side_ == TlsSide::client) continue_handshake();
  }

  void send(ByteSpan bytes) override {
    if (state_ == State::handshaking) return append(unsent_, bytes);
    while (state_ == State::established && !bytes.empty()) {
      const ssize_t sent = gnutls_record_send(session_, bytes.data(), bytes.size());
      // A session that cannot send cannot read either, so the next read ends the connection.
      if (sent <= 0) return;
      bytes = bytes.subspan(sent);
    }
  }

  void close(std::chrono::seconds timeout) override {
    if (std::exchange(state_, State::ended) == State::established) {
      gnutls_bye(session_, GNUTLS_SHUT_WR);
    }
    ProtocolLayer::close(timeout);
  }

 private:
  enum class State : std::uint8_t { handshaking, established, ended };

  bool is_handshaking() const override {
    return state_ == State::handshaking || ProtocolLayer::is_handshaking();
  }

  // GnuTLS reads no further than the record that it returns, so nothing waits inside it.
  void receive(ByteSpan bytes) override {
    if (!partial_.empty()) {
      append(partial_, bytes);
      bytes = partial_;
    }
    unread_ = bytes;
    needs_more_ = false;
    while (is_open() && !needs_more_ && !unread_.empty()) {
      state_ == State::handshaking ? continue_handshake() : read_record();
    }
    if (unread_.size() != partial_.size()) partial_ = copy_of(unread_);
    unread_ = {};
  }

  void continue_handshake() {
    if (session_ == nullptr && !open_session()) return report_closed();
    if (const int result = gnutls_handshake(session_); result < 0) return handle_error(result);
    state_ = State::established;
    send(std::exchange(unsent_, {}));
  }

  void read_record() {
    gnutls_packet_t record = nullptr;
    const ssize_t size = gnutls_record_recv_packet(session_, &record);
    if (size < 0) return handle_error(static_cast<int>(size));
    if (size == 0) return report_closed();
    const std::unique_ptr<std::remove_pointer_t<gnutls_packet_t>, void (*)(gnutls_packet_t)> owner(
        record, gnutls_packet_deinit);
    gnutls_datum_t plain{};
    gnutls_packet_get(record, &plain, nullptr);
    pass_up({plain.data, plain.size});
  }

  /// Every error except a lack of input ends the connection. So does a request to renegotiate.
  void handle_error(int error) {
    if (error == GNUTLS_E_AGAIN) return;
    if (error == GNUTLS_E_RECEIVED_DISALLOWED_NAME) warn_once_about_server_name();
    // A client that does not speak TLS gets no alert. It would take that for a reply and keep
    // trying.
    const auto last_message = static_cast<unsigned>(gnutls_handshake_get_last_in(session_));
    const bool speaks_tls = state_ == State::established || last_message != GNUTLS_HANDSHAKE_ANY;
    state_ = State::ended;
    if (speaks_tls) gnutls_alert_send_appropriate(session_, error);
    report_closed();
  }

  /// A server calls this only when the first bytes arrive, so that a silent connection costs
  /// little.
  bool open_session() {
    const unsigned role = side_ == TlsSide::server ? GNUTLS_SERVER : GNUTLS_CLIENT;
    gnutls_session_t session = nullptr;
    if (gnutls_init(&session, role | GNUTLS_NONBLOCK | GNUTLS_NO_TICKETS) < 0) return false;
    session_ = session;
    ++tls_sessions;
    gnutls_transport_set_ptr(session_, this);
    gnutls_transport_set_pull_function(session_, pull_bytes);
    gnutls_transport_set_push_function(session_, push_bytes);
    // The listener's timeout for a first message also covers the handshake.
    gnutls_handshake_set_timeout(session_, 0);
    if (context_->verifies_peer) require_certificate();
    return gnutls_priority_set(session_, context_->algorithms) == 0 &&
           gnutls_credentials_set(session_, GNUTLS_CRD_CERTIFICATE, context_->credentials) == 0;
  }

  /// Requires a certificate from the peer. If that lists its purposes, the list must include the
  /// peer's side of this connection.
  void require_certificate() {
    static unsigned char client_purpose[] = GNUTLS_KP_TLS_WWW_CLIENT;
    static unsigned char server_purpose[] = GNUTLS_KP_TLS_WWW_SERVER;
    static gnutls_typed_vdata_st client{GNUTLS_DT_KEY_PURPOSE_OID, client_purpose, 0};
    static gnutls_typed_vdata_st server{GNUTLS_DT_KEY_PURPOSE_OID, server_purpose, 0};
    const bool is_server = side_ == TlsSide::server;
    if (is_server) gnutls_certificate_server_set_request(session_, GNUTLS_CERT_REQUIRE);
    gnutls_session_set_verify_cert2(session_, is_server ? &client : &server, 1, 0);
  }

  /// GnuTLS calls this for a record's header and then for its body, and gets either all that it
  /// asks for or nothing. It keeps 16 KiB for each partial read, so a record that arrived a byte at
  /// a time would otherwise take 256 MiB.
  static ssize_t pull_bytes(void* pointer, void* out, std::size_t size) {
    auto& layer = *static_cast<TlsLayer*>(pointer);
    if (layer.unread_.size() < size) {
      layer.needs_more_ = true;
      gnutls_transport_set_errno(layer.session_, EAGAIN);
      return -1;
    }
    std::memcpy(out, layer.unread_.data(), size);
    layer.unread_ = layer.unread_.subspan(size);
    return static_cast<ssize_t>(size);
  }

  static ssize_t push_bytes(void* pointer, const void* bytes, std::size_t size) {
    static_cast<TlsLayer*>(pointer)->below().send({static_cast<const std::uint8_t*>(bytes), size});
    return static_cast<ssize_t>(size);
  }

  gnutls_session_t session_ = nullptr;
  State state_ = State::handshaking;
  TlsSide side_;
  bool needs_more_ = false;  ///< GnuTLS has asked for more than `unread_`.
  ByteSpan unread_;
  Bytes partial_;  ///< What was left unread by the last receive().
  Bytes unsent_;   ///< What was passed to send() before the handshake was over.
  std::shared_ptr<const TlsContext> context_;
};

}  // namespace

void check_tls(int result) {
  if (result < 0) throw std::runtime_error(gnutls_strerror(result));
}

TlsContext::~TlsContext() {
  if (algorithms != nullptr) gnutls_priority_deinit(algorithms);
  if (credentials != nullptr) gnutls_certificate_free_credentials(credentials);
}

std::shared_ptr<Transport> over_tls(std::shared_ptr<Transport> below,
                                    std::shared_ptr<const TlsContext> context, TlsSide side) {
  return std::make_shared<TlsLayer>(std::move(below), std::move(context), side);
}

std::size_t open_tls_sessions() {
  return tls_sessions;
}

}  // namespace troupe::net
