#pragma once

#include <chrono>
#include <ctime>
#include <optional>

namespace troupe::lua {

/// Stops a script that runs far slower than its counted work suggests, so that it cannot stall its
/// thread. A script can make a few of Lua's instructions that slow. The limit is over ten times
/// what a full work budget normally takes, and it counts only the time that the thread really ran.
class CpuTimeLimit {
 public:
  void restart() {
    first_check_.reset();
    processor_start_.reset();
  }

  bool is_exceeded() {
    // Reading the thread's CPU clock takes a system call, so it is read only once a script is slow.
    const auto now = std::chrono::steady_clock::now();
    if (!first_check_) first_check_ = now;
    if (now - *first_check_ < slow) return false;
    const std::chrono::nanoseconds used = processor_time();
    if (!processor_start_) processor_start_ = used;
    return used - *processor_start_ > limit;
  }

 private:
  static constexpr std::chrono::milliseconds slow{100};
  static constexpr std::chrono::milliseconds limit{600};

  static std::chrono::nanoseconds processor_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  std::optional<std::chrono::steady_clock::time_point> first_check_;
  std::optional<std::chrono::nanoseconds> processor_start_;
};

}  // namespace troupe::lua
