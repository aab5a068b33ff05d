#pragma once

#include <filesystem>

namespace troupe::net {

/// What a node shows its peers, and what it checks theirs against.
struct ClusterCertificates {
  std::filesystem::path authority;  ///< The authority's certificate.
  std::filesystem::path node;       ///< The node's certificate and key.
};

/// Makes what the data folder lacks, and checks that the files fit together. A folder that was
/// given both files needs no authority key. Throws an error that names the file.
ClusterCertificates ensure_cluster_certificates(const std::filesystem::path& data);

/// Gives `folder` the two files that it lacks, from the authority of the data folder `data`.
ClusterCertificates issue_cluster_certificates(const std::filesystem::path& data,
                                               const std::filesystem::path& folder);

}  // namespace troupe::net
