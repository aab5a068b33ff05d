#include "net/tls.hpp"

#include <spdlog/spdlog.h>

#include "core/files.hpp"
#include "net/tls_identity.hpp"
#include "net/tls_layer.hpp"

namespace troupe::net {
namespace {

// These are GnuTLS priority strings. The client chooses the cipher, because it knows whether it has
// AES in hardware.
//
// Key exchange is by elliptic curves only. RSA key exchange has no forward secrecy, and a large
// finite field would let a stranger spend 100 ms of a game loop on one handshake.
//
// The node does not check that its certificate's key usage allows signing, and leaves that to the
// client. Certificates that are made on Windows often do not list that usage.
constexpr const char* client_algorithms =
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:-DHE-RSA:-GROUP-DH-ALL:-AES-128-CCM:"
    "-AES-256-CCM:-SIGN-RSA-SHA1:-SIGN-ECDSA-SHA1:%DEBUG_ALLOW_KEY_USAGE_VIOLATIONS";

constexpr const char* node_algorithms =
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:-GROUP-ALL:+GROUP-X25519:"
    "+GROUP-SECP256R1";

std::shared_ptr<TlsContext> load_tls_context(const std::filesystem::path& chain,
                                             const std::filesystem::path& key,
                                             const char* algorithms) {
  const std::string chain_text = read_file(chain);
  const std::string key_text = read_file(key);
  auto context = std::make_shared<TlsContext>();
  try {
    check_tls(gnutls_priority_init(&context->algorithms, algorithms, nullptr));
    check_tls(gnutls_certificate_allocate_credentials(&context->credentials));
    set_identity(context->credentials, chain_text, key_text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot use the certificate {} with the key {}: {}",
                                         chain.string(), key.string(), error.what()));
  }
  return context;
}

}  // namespace

TlsServer::TlsServer(std::filesystem::path chain, std::filesystem::path key)
    : chain_(std::move(chain)), key_(std::move(key)) {
  reload_if_changed();
}

void TlsServer::reload_if_changed() {
  checked_at_ = std::chrono::steady_clock::now();
  std::string text = read_file(chain_) + read_file(key_);
  if (context_ && text == loaded_text_) return;
  loaded_text_ = std::move(text);
  const bool had_one =
      std::exchange(context_, load_tls_context(chain_, key_, client_algorithms)) != nullptr;
  if (had_one) spdlog::info("loaded the new certificate in {}", chain_.string());
}

std::shared_ptr<Transport> TlsServer::secure(std::shared_ptr<Transport> below) {
  try {
    if (std::chrono::steady_clock::now() - checked_at_ > std::chrono::seconds(1))
      reload_if_changed();
  } catch (const std::exception& error) {
    spdlog::error("keeping the old certificate: {}", error.what());
  }
  return over_tls(std::move(below), context_, TlsSide::server);
}

ClusterTls::ClusterTls(const ClusterCertificates& files) {
  const auto context = load_tls_context(files.node, files.node, node_algorithms);
  context->verifies_peer = true;
  if (gnutls_certificate_set_x509_trust_file(context->credentials, files.authority.c_str(),
                                             GNUTLS_X509_FMT_PEM) <= 0) {
    throw std::runtime_error("cannot use the authority in " + files.authority.string());
  }
  context_ = context;
}

std::shared_ptr<Transport> ClusterTls::secure(std::shared_ptr<Transport> below,
                                              TlsSide side) const {
  return over_tls(std::move(below), context_, side);
}

}  // namespace troupe::net
