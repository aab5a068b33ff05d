#include "net/descriptors.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace troupe::net {
namespace {

// This is read each time, because an operator can change the limit while the process runs.
std::size_t descriptor_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur;
}

std::size_t descriptors_kept_from(PeerKind peer_kind, std::size_t limit) {
  const std::size_t kept_from_clients = std::min<std::size_t>(limit / 4, 512);
  if (peer_kind == PeerKind::admin) return kept_from_clients / 4;
  return peer_kind == PeerKind::node ? kept_from_clients / 2 : kept_from_clients;
}

}  // namespace

// The kernel always hands out the lowest free number. So there is no need to count descriptors: it
// is enough that the less important kinds never get one of the highest numbers.
bool has_descriptor_for(PeerKind peer_kind, int any_open) {
  const int next = fcntl(any_open, F_DUPFD_CLOEXEC, 0);
  if (next < 0) return false;
  close(next);
  const std::size_t limit = descriptor_limit();
  return next + descriptors_kept_from(peer_kind, limit) < limit;
}

std::size_t open_descriptors() {
  std::error_code no_proc;
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd", no_proc), {});
}

std::size_t descriptors_for_players(std::size_t in_other_use) {
  const std::size_t limit = descriptor_limit();
  const std::size_t kept = descriptors_kept_from(PeerKind::tcp_client, limit);
  return limit - std::min(limit, in_other_use + kept + kept / 2);
}

}  // namespace troupe::net
