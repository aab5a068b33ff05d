#include "bots/processes.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <stdexcept>

namespace troupe::bots {

ProcessUsage process_usage(const std::vector<int>& pids) {
  ProcessUsage usage;
  for (const int pid : pids) {
    clockid_t clock{};
    timespec used{};
    double size = 0;
    double resident_pages = 0;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0 ||
        !(std::ifstream(fmt::format("/proc/{}/statm", pid)) >> size >> resident_pages)) {
      throw std::runtime_error(fmt::format("there is no process {} to measure", pid));
    }
    usage.cpu_seconds += usage.cpu_seconds_of_each.emplace_back(
        static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9);
    usage.resident_kib += resident_pages * getpagesize() / 1024;
  }
  return usage;
}

void raise_socket_limit(int count) {
  constexpr rlim_t other_files = 32;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_max < count + other_files) {
    throw std::runtime_error(
        fmt::format("{} sessions need more than the {} open files allowed; raise `ulimit -Hn`",
                    count, limit.rlim_max));
  }
}

}  // namespace troupe::bots
