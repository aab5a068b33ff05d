#include "net/descriptors.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace troupe::net {
namespace {

// An operator can change it while the process runs.
std::size_t descriptor_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur;
}

std::size_t kept_from(PeerKind callers, std::size_t limit) {
  const std::size_t kept_from_clients = std::min<std::size_t>(limit / 4, 512);
  if (callers == PeerKind::admin) return kept_from_clients / 4;
  return callers == PeerKind::node ? kept_from_clients / 2 : kept_from_clients;
}

}  // namespace

// The kernel always hands out the lowest free number. So nothing needs counting: callers who never
// get a number near the limit leave those numbers to the others.
bool has_descriptor_for(PeerKind callers, int any_open) {
  const int next = fcntl(any_open, F_DUPFD_CLOEXEC, 0);
  if (next < 0) return false;
  close(next);
  const std::size_t limit = descriptor_limit();
  return next + kept_from(callers, limit) < limit;
}

std::size_t open_descriptors() {
  std::error_code no_proc;
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd", no_proc), {});
}

std::size_t descriptors_for_players(std::size_t in_other_use) {
  const std::size_t limit = descriptor_limit();
  const std::size_t kept = kept_from(PeerKind::tcp_client, limit);
  return limit - std::min(limit, in_other_use + kept + kept / 2);
}

}  // namespace troupe::net
