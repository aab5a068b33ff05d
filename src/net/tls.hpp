#pragma once

#include <filesystem>

#include "net/certificates.hpp"
#include "net/transport.hpp"

namespace troupe::net {

struct TlsContext;

enum class TlsSide : std::uint8_t { server, client };

/// The certificate that clients see. New files take effect within a second, without a restart.
class TlsServer {
 public:
  /// Both are PEM files. Throws an error that names the cause if they cannot be used.
  TlsServer(std::filesystem::path chain, std::filesystem::path key);

  /// Call it from one thread only.
  std::shared_ptr<Transport> secure(std::shared_ptr<Transport> below);

 private:
  void reload_if_changed();

  std::filesystem::path chain_;
  std::filesystem::path key_;
  std::string loaded_text_;
  std::chrono::steady_clock::time_point checked_at_;
  std::shared_ptr<const TlsContext> context_;
};

/// Between nodes, each side shows a certificate of the cluster's authority, and trusts no other.
class ClusterTls {
 public:
  explicit ClusterTls(const ClusterCertificates& files);

  /// Any thread may call this.
  std::shared_ptr<Transport> secure(std::shared_ptr<Transport> below, TlsSide side) const;

 private:
  std::shared_ptr<const TlsContext> context_;
};

/// How many connections of this process hold the state of TLS, which is about 10 KiB each.
std::size_t open_tls_sessions();

}  // namespace troupe::net
