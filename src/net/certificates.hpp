#pragma once

#include <filesystem>

namespace troupe::net {

/// The files for mutual TLS between nodes.
struct ClusterCertificates {
  std::filesystem::path authority;  ///< The authority's certificate.
  std::filesystem::path node;       ///< The node's certificate and key.
};

/// Creates the files if the data folder lacks them, and checks that the authority has signed the
/// node's certificate. A folder that already has both files does not need the authority's key.
/// Throws an error that names the file.
ClusterCertificates ensure_cluster_certificates(const std::filesystem::path& data);

/// The same, but the files go into `folder`, and the authority in the data folder `data` signs
/// them.
ClusterCertificates issue_cluster_certificates(const std::filesystem::path& data,
                                               const std::filesystem::path& folder);

}  // namespace troupe::net
