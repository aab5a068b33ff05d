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

void warn_once_of_server_name() {
  static std::once_flag once;
  std::call_once(once, [] {
    spdlog::warn(
        "refusing TLS to clients that ask for a server name with more than letters, digits, "
        "hyphens and dots, such as one with an underscore");
  });
}

/// GnuTLS works on memory here, so that the layer below keeps the only send queue.
class TlsLayer final : public Layer {
 public:
  TlsLayer(std::shared_ptr<Transport> below, std::shared_ptr<const TlsContext> context,
           TlsSide side)
      : Layer(std::move(below)), side_(side), context_(std::move(context)) {}

  ~TlsLayer() override {
    if (session_ == nullptr) return;
    gnutls_deinit(session_);
    --tls_sessions;
  }

  void start(Transport::Listener& listener) override {
    Layer::start(listener);
    if (side_ == TlsSide::client) shake_hands();
  }

  void send(ByteSpan bytes) override {
    if (state_ == State::handshaking) return append(early_, bytes);
    while (state_ == State::established && !bytes.empty()) {
      const ssize_t sent = gnutls_record_send(session_, bytes.data(), bytes.size());
      // A session that cannot send cannot read either, so the next read ends the connection.
      if (sent <= 0) return;
      bytes = bytes.subspan(sent);
    }
  }

  void close(std::chrono::seconds patience) override {
    if (std::exchange(state_, State::ended) == State::established) {
      gnutls_bye(session_, GNUTLS_SHUT_WR);
    }
    Layer::close(patience);
  }

 private:
  enum class State : std::uint8_t { handshaking, established, ended };

  bool is_handshaking() const override {
    return state_ == State::handshaking || Layer::is_handshaking();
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
      state_ == State::handshaking ? shake_hands() : read_record();
    }
    if (unread_.size() != partial_.size()) partial_ = copy_of(unread_);
    unread_ = {};
  }

  void shake_hands() {
    if (session_ == nullptr && !open_session()) return give_up();
    if (const int result = gnutls_handshake(session_); result < 0) return take_error(result);
    state_ = State::established;
    send(std::exchange(early_, {}));
  }

  void read_record() {
    gnutls_packet_t record = nullptr;
    const ssize_t size = gnutls_record_recv_packet(session_, &record);
    if (size < 0) return take_error(static_cast<int>(size));
    if (size == 0) return give_up();
    const std::unique_ptr<std::remove_pointer_t<gnutls_packet_t>, void (*)(gnutls_packet_t)> owner(
        record, gnutls_packet_deinit);
    gnutls_datum_t plain{};
    gnutls_packet_get(record, &plain, nullptr);
    pass_up({plain.data, plain.size});
  }

  /// Anything but a lack of input ends the connection, even a request to renegotiate.
  void take_error(int error) {
    if (error == GNUTLS_E_AGAIN) return;
    if (error == GNUTLS_E_RECEIVED_DISALLOWED_NAME) warn_once_of_server_name();
    // A client that speaks no TLS would take an alert for an answer, and keep trying.
    const auto last_message = static_cast<unsigned>(gnutls_handshake_get_last_in(session_));
    const bool speaks_tls = state_ == State::established || last_message != GNUTLS_HANDSHAKE_ANY;
    state_ = State::ended;
    if (speaks_tls) gnutls_alert_send_appropriate(session_, error);
    give_up();
  }

  /// This waits for the first bytes, so that a connection that sends none costs little.
  bool open_session() {
    const unsigned role = side_ == TlsSide::server ? GNUTLS_SERVER : GNUTLS_CLIENT;
    gnutls_session_t session = nullptr;
    if (gnutls_init(&session, role | GNUTLS_NONBLOCK | GNUTLS_NO_TICKETS) < 0) return false;
    session_ = session;
    ++tls_sessions;
    gnutls_transport_set_ptr(session_, this);
    gnutls_transport_set_pull_function(session_, read_wire);
    gnutls_transport_set_push_function(session_, write_wire);
    // The listener's deadline for a first message covers the handshake.
    gnutls_handshake_set_timeout(session_, 0);
    if (context_->verifies_peer) require_certificate();
    return gnutls_priority_set(session_, context_->algorithms) == 0 &&
           gnutls_credentials_set(session_, GNUTLS_CRD_CERTIFICATE, context_->credentials) == 0;
  }

  /// A certificate that lists its purposes must list the one that the peer uses it for.
  void require_certificate() {
    static unsigned char of_client[] = GNUTLS_KP_TLS_WWW_CLIENT;
    static unsigned char of_server[] = GNUTLS_KP_TLS_WWW_SERVER;
    static gnutls_typed_vdata_st client{GNUTLS_DT_KEY_PURPOSE_OID, of_client, 0};
    static gnutls_typed_vdata_st server{GNUTLS_DT_KEY_PURPOSE_OID, of_server, 0};
    const bool is_server = side_ == TlsSide::server;
    if (is_server) gnutls_certificate_server_set_request(session_, GNUTLS_CERT_REQUIRE);
    gnutls_session_set_verify_cert2(session_, is_server ? &client : &server, 1, 0);
  }

  /// GnuTLS asks for a record's header and then for its body, and gets all or nothing. It would
  /// keep 16 KiB for each piece, so a record that came a byte at a time would take 256 MiB.
  static ssize_t read_wire(void* pointer, void* out, std::size_t size) {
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

  static ssize_t write_wire(void* pointer, const void* bytes, std::size_t size) {
    static_cast<TlsLayer*>(pointer)->below().send({static_cast<const std::uint8_t*>(bytes), size});
    return static_cast<ssize_t>(size);
  }

  gnutls_session_t session_ = nullptr;
  State state_ = State::handshaking;
  TlsSide side_;
  bool needs_more_ = false;  ///< GnuTLS has asked for more than `unread_`.
  ByteSpan unread_;
  Bytes partial_;  ///< What was left unread by the last receive().
  Bytes early_;    ///< Sent before the handshake was over.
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
