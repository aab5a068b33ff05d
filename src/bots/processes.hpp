#pragma once

#include <vector>

namespace troupe::bots {

struct ProcessUsage {
  double cpu_seconds = 0;
  double resident_kib = 0;
  std::vector<double> cpu_seconds_of_each;
};

/// The sum over processes of this host. Throws if one does not exist.
ProcessUsage process_usage(const std::vector<int>& pids);

/// Raises this process's limit on descriptors. Throws if it cannot have so many sockets.
void raise_socket_limit(int count);

}  // namespace troupe::bots
