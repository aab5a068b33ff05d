#pragma once

#include <chrono>
#include <csignal>
#include <initializer_list>

namespace troupe::cli {

/// Holds signals back until wait() takes them. Make it before starting any thread.
class Signals {
 public:
  Signals(std::initializer_list<int> signals) {
    sigemptyset(&set_);
    for (const int signal : signals) sigaddset(&set_, signal);
    pthread_sigmask(SIG_BLOCK, &set_, nullptr);
  }

  /// Returns the signal, or -1 if none came.
  int wait(std::chrono::milliseconds patience) const {
    const timespec time{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
    return sigtimedwait(&set_, nullptr, &time);
  }

  /// Lets one signal act as usual again, on this thread.
  static void release(int signal) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
  }

 private:
  sigset_t set_{};
};

}  // namespace troupe::cli
