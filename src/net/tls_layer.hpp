#pragma once

#include <gnutls/gnutls.h>

#include "net/tls.hpp"

namespace troupe::net {

/// Throws if the result of a call to GnuTLS is an error.
void check_tls(int result);

/// The certificate and the settings that all connections of one port share. It must not change once
/// it is in use.
struct TlsContext {
  TlsContext() = default;
  TlsContext(const TlsContext&) = delete;
  TlsContext& operator=(const TlsContext&) = delete;
  ~TlsContext();

  gnutls_certificate_credentials_t credentials = nullptr;
  gnutls_priority_t algorithms = nullptr;
  bool verifies_peer = false;
};

/// Wraps a connection in TLS. Bytes that are sent during the handshake are held until it is over.
std::shared_ptr<Transport> over_tls(std::shared_ptr<Transport> below,
                                    std::shared_ptr<const TlsContext> context, TlsSide side);

}  // namespace troupe::net
