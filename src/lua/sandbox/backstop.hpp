#pragma once

#include <chrono>
#include <ctime>
#include <optional>

namespace troupe::lua {

/// Stops a script that is far slower than its count of work says, before it stalls its thread. A
/// few single instructions of Lua can be made that slow. No script that is within ten times its
/// count meets this, and time that the thread spent waiting for a core is not held against it.
class Backstop {
 public:
  void restart() {
    first_check_.reset();
    processor_start_.reset();
  }

  bool is_passed() {
    // The processor's clock takes a system call, so it is read only once the work is slow.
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
