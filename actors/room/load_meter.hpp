#pragma once

#include <cstdint>
#include <ctime>

namespace troupe::actors {

/// The processor time that a room's ticks take, in microseconds per second. It counts the thread's
/// own time, so a busy machine does not inflate it. That clock is slow to read, so it samples.
class LoadMeter {
 public:
  template <class Work>
  void measure(int tick_ms, Work work) {
    constexpr int sample_every = 7;
    if (++ticks_ % sample_every != 0) return work();
    const double before = thread_microseconds();
    work();
    const double sample = (thread_microseconds() - before) * 1000 / tick_ms;
    load_ += ticks_ == sample_every ? sample : (sample - load_) / 8;
  }

  std::uint32_t load() const { return static_cast<std::uint32_t>(load_); }

 private:
  static double thread_microseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  }

  std::int64_t ticks_ = 0;
  double load_ = 0;
};

}  // namespace troupe::actors
