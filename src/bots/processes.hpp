#pragma once

#include <vector>

namespace troupe::bots {

/// The CPU time and memory that some processes have used.
struct ProcessUsage {
  double cpu_seconds = 0;
  double resident_kib = 0;
  std::vector<double> cpu_seconds_of_each;
};

/// Measures processes on this host. Throws if one of them does not exist.
ProcessUsage process_usage(const std::vector<int>& pids);

/// Raises this process's limit on open files. Throws if it cannot have this many sockets.
void raise_socket_limit(int count);

}  // namespace troupe::bots
