#pragma once

#include <gnutls/gnutls.h>

#include <string_view>

namespace troupe::net {

/// Loads a certificate chain, and the private key of its first certificate, into the credentials.
/// Both are PEM, and may have other text around them. Throws an error that names the cause.
///
/// OpenSSL parses them, and makes each handshake's signature. GnuTLS refuses several common forms
/// of these files, such as an EC key without its public half, and takes over twice as long for an
/// RSA signature.
void set_identity(gnutls_certificate_credentials_t credentials, std::string_view chain,
                  std::string_view key);

}  // namespace troupe::net
