#pragma once

#include <filesystem>

#include "net/certificates.hpp"
#include "net/transport.hpp"

namespace troupe::net {

struct TlsContext;

enum class TlsSide : std::uint8_t { server, client };

/// TLS for clients' connections. If the certificate's files change, new connections use the new
/// certificate within a second.
class TlsServer {
 public:
  /// Both are PEM files. Throws an error that names the cause if they cannot be used.
  TlsServer(std::filesystem::path chain, std::filesystem::path key);

  /// Wraps a connection in TLS. Call it from one thread only.
  std::shared_ptr<Transport> secure(std::shared_ptr<Transport> below);

 private:
  void reload_if_changed();

  std::filesystem::path chain_;
  std::filesystem::path key_;
  std::string loaded_text_;
  std::chrono::steady_clock::time_point checked_at_;
  std::shared_ptr<const TlsContext> context_;
};

/// Mutual TLS between nodes. Each side shows a certificate that the cluster's authority has signed,
/// and accepts no other.
class ClusterTls {
 public:
  explicit ClusterTls(const ClusterCertificates& files);

  /// Wraps a connection in TLS. Any thread may call this.
  std::shared_ptr<Transport> secure(std::shared_ptr<Transport> below, TlsSide side) const;

 private:
  std::shared_ptr<const TlsContext> context_;
};

/// How many TLS sessions this process has open. Each takes about 10 KiB.
std::size_t open_tls_sessions();

}  // namespace troupe::net
