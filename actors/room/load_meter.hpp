#pragma once

#include <cstdint>
#include <ctime>

namespace troupe::actors {

/// Measures the processor time that a room's ticks take. It reads the thread's own clock, so other
/// work on the machine does not count. That clock is slow to read, so only some ticks are measured.
class LoadMeter {
 public:
  /// Runs `work`, which is one tick. `seconds` is the room's time since its last tick.
  template <class Work>
  void measure(double seconds, Work work) {
    constexpr int sample_every = 7;
    unsampled_seconds_ += seconds;
    if (++ticks_ % sample_every != 0) return work();
    const double before = thread_microseconds();
    work();
    const double weight = ticks_ == sample_every ? 1 : 1.0 / 8;
    cost_ += (thread_microseconds() - before - cost_) * weight;
    interval_ += (unsampled_seconds_ / sample_every - interval_) * weight;
    unsampled_seconds_ = 0;
  }

  /// Microseconds of processor time for each second of the room's time.
  std::uint32_t load() const { return static_cast<std::uint32_t>(cost_ / interval_); }

 private:
  static double thread_microseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  }

  std::int64_t ticks_ = 0;
  double unsampled_seconds_ = 0;

  // Moving averages of one tick's cost in microseconds, and of the seconds between two ticks.
  double cost_ = 0;
  double interval_ = 1;
};

}  // namespace troupe::actors
